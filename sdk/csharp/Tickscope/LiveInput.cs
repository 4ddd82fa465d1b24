namespace Tickscope
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using Tickscope.Internal;

    /// <summary>
    /// One player's real input, for a recorder's next tick. What is set stays so until it is set again, and a press
    /// that ends between two ticks still counts for one.
    /// </summary>
    public sealed class LiveInput
    {
        private const double StepsPerUnit = 1000;

        // The debugger keeps a coordinate's steps in 32 bits.
        private const double MaxCoordinate = int.MaxValue / StepsPerUnit;

        private readonly GameSpec spec;
        private readonly int player;
        private readonly Switches buttons = new Switches();
        private readonly Switches keys = new Switches();
        private readonly double[] axes;
        private (double X, double Y)? pointer;
        private (double X, double Y) motion, wheel;
        private string typed = "";

        internal LiveInput(GameSpec spec, int player)
        {
            this.spec = spec;
            this.player = player;
            axes = new double[spec.Axes.Count];
        }

        /// <summary>Whether the next tick's input may differ from the last one's.</summary>
        internal bool HasChanged { get; private set; } = true;

        /// <summary>Presses or releases a declared button.</summary>
        public void SetButton(string button, bool isDown)
        {
            spec.IndexOfButton(button);
            HasChanged |= buttons.Set(button, isDown);
        }

        /// <summary>Moves a declared axis, from -1 to 1.</summary>
        public void SetAxis(string axis, double value)
        {
            var index = spec.IndexOfAxis(axis);
            HasChanged |= axes[index] != value;
            axes[index] = value;
        }

        /// <summary>
        /// Presses or releases a key, and so whatever it is bound to. The names of ConsoleKey, Unity's KeyCode, Godot's
        /// Key and MonoGame's Keys will do. A key that the debugger does not know is ignored.
        /// </summary>
        public void SetKey(string key, bool isDown)
        {
            var name = KeyNames.Find(key);
            if (name != null) HasChanged |= keys.Set(name, isDown);
        }

        /// <summary>Places the pointer, in the scene's coordinates.</summary>
        public void SetPointer(double x, double y)
        {
            spec.RequirePointer();
            pointer = (x, y);
            HasChanged = true;
        }

        /// <summary>Says that the pointer has left the game.</summary>
        public void ClearPointer()
        {
            pointer = null;
            HasChanged = true;
        }

        /// <summary>Adds to how far the mouse has moved since the last tick.</summary>
        public void AddMotion(double x, double y)
        {
            ChangeRaw("motion");
            motion = (motion.X + x, motion.Y + y);
        }

        /// <summary>Adds to how many lines the wheel has turned since the last tick. Up is positive.</summary>
        public void AddWheel(double x, double y)
        {
            ChangeRaw("wheel");
            wheel = (wheel.X + x, wheel.Y + y);
        }

        /// <summary>Adds to what has been typed since the last tick.</summary>
        public void AddText(string text)
        {
            ChangeRaw("text");
            typed += text;
        }

        /// <summary>The rounded input of the next tick, as the protocol has it.</summary>
        internal JsonObject Take(double? seconds)
        {
            var input = new JsonObject();
            AddUnlessEmpty(input, "buttons", spec.Buttons.Where(button => buttons.IsOn(button) || HasKeyDown(button)));
            var tilted = new JsonObject();
            for (var index = 0; index < axes.Length; index++)
            {
                var value = AxisValue(index);
                if (value != 0) tilted.Add(spec.Axes[index], value);
            }
            if (tilted.Count > 0) input.Add("axes", tilted);
            if (pointer.HasValue) input.Add("pointer", Rounded(pointer.Value));
            var plainCount = input.Count;
            if (spec.UsesRawInput) AddRaw(input, seconds);

            HasChanged = buttons.EndTick() | keys.EndTick() | input.Count > plainCount;
            return input;
        }

        private static List<object> Rounded((double X, double Y) pair) => new List<object>
        {
            Numbers.Round(pair.X, StepsPerUnit, MaxCoordinate),
            Numbers.Round(pair.Y, StepsPerUnit, MaxCoordinate),
        };

        private static void AddUnlessEmpty(JsonObject input, string part, IEnumerable<string> names)
        {
            var list = new List<object>(names);
            if (list.Count > 0) input.Add(part, list);
        }

        private void AddRaw(JsonObject input, double? seconds)
        {
            AddUnlessEmpty(input, "keys", keys.On);
            if (motion.X != 0 || motion.Y != 0) input.Add("motion", Rounded(motion));
            if (wheel.X != 0 || wheel.Y != 0) input.Add("wheel", Rounded(wheel));
            // As the file will have it, without lone surrogates.
            var utf8 = System.Text.Encoding.UTF8;
            if (typed.Length > 0) input.Add("text", utf8.GetString(utf8.GetBytes(typed)));
            if (seconds.HasValue) input.Add("dt", Math.Max(0, Numbers.Round(seconds.Value, 1e6, 3600)));
            motion = wheel = (0, 0);
            typed = "";
        }

        private double AxisValue(int index)
        {
            var name = spec.Axes[index];
            var byKeys = (HasKeyDown("+" + name) ? 1 : 0) - (HasKeyDown("-" + name) ? 1 : 0);
            return Numbers.Round(axes[index] + byKeys, StepsPerUnit, 1);
        }

        private bool HasKeyDown(string control) =>
            spec.Bindings.Exists(bound => bound.Player == player && bound.Control == control && keys.IsOn(bound.Key));

        private void ChangeRaw(string part)
        {
            spec.RequireRawInput(part);
            HasChanged = true;
        }

        /// <summary>Keys or buttons, each of which stays on until a tick has seen its press.</summary>
        private sealed class Switches
        {
            private readonly HashSet<string> down = new HashSet<string>();
            private readonly HashSet<string> pressed = new HashSet<string>();

            public IEnumerable<string> On => down.Union(pressed).OrderBy(name => name, StringComparer.Ordinal);

            public bool IsOn(string name) => down.Contains(name) || pressed.Contains(name);

            /// <summary>Whether that was a change.</summary>
            public bool Set(string name, bool isDown)
            {
                if (!isDown) return down.Remove(name);
                if (!down.Add(name)) return false;
                pressed.Add(name);
                return true;
            }

            /// <summary>Whether that turned any off.</summary>
            public bool EndTick()
            {
                var hadTap = !pressed.IsSubsetOf(down);
                pressed.Clear();
                return hadTap;
            }
        }
    }
}
