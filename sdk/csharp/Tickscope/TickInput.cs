namespace Tickscope
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using Tickscope.Internal;

    /// <summary>What one player does in one tick.</summary>
    public sealed class TickInput
    {
        private readonly GameSpec spec;
        private readonly JsonObject data;
        private readonly bool[] buttons;
        private readonly double[] axes;

        // Live play goes through the same JSON as a replay, so that the two see the same values.
        internal TickInput(JsonObject data, GameSpec spec)
        {
            this.spec = spec;
            this.data = data;
            buttons = new bool[spec.Buttons.Count];
            axes = new double[spec.Axes.Count];
            if (data["buttons"] is List<object> held)
            {
                foreach (string button in held) buttons[spec.IndexOfButton(button)] = true;
            }
            if (data["axes"] is JsonObject tilted)
            {
                foreach (var axis in tilted) axes[spec.IndexOfAxis(axis.Key)] = JsonReader.ToDouble(axis.Value);
            }
        }

        /// <summary>Where the pointer is in the scene, while it is over the game.</summary>
        public (double X, double Y)? Pointer
        {
            get
            {
                spec.RequirePointer();
                return PairOf(data["pointer"]);
            }
        }

        /// <summary>How far the mouse moved.</summary>
        public (double X, double Y) Motion => PairOf(Raw("motion")) ?? (0.0, 0.0);

        /// <summary>How many lines the wheel turned. Up is positive.</summary>
        public (double X, double Y) Wheel => PairOf(Raw("wheel")) ?? (0.0, 0.0);

        /// <summary>What was typed.</summary>
        public string Text => Raw("text") as string ?? "";

        /// <summary>This tick's length in seconds: the recorded one, or else one over the game's pace.</summary>
        public double DeltaTime => data.Has("dt") ? JsonReader.ToDouble(data["dt"]) : 1.0 / spec.Rate ?? 0;

        /// <summary>Whether a declared button is down.</summary>
        public bool Held(string button) => buttons[spec.IndexOfButton(button)];

        /// <summary>A declared axis, from -1 to 1.</summary>
        public double Axis(string axis) => axes[spec.IndexOfAxis(axis)];

        /// <summary>Whether a key is down, in a game with raw input.</summary>
        public bool Key(string key)
        {
            var name = KeyNames.Require(key);
            return Raw("keys") is List<object> down
                && down.Any(own => name.Equals((string)own, StringComparison.OrdinalIgnoreCase));
        }

        private static (double X, double Y)? PairOf(object node)
        {
            if (!(node is List<object> pair)) return null;
            return (JsonReader.ToDouble(pair[0]), JsonReader.ToDouble(pair[1]));
        }

        private object Raw(string part)
        {
            spec.RequireRawInput(part);
            return data[part];
        }
    }
}
