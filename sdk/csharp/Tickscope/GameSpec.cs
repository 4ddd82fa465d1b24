// This is C# 7, which cannot say what may be null.
#pragma warning disable CS8600, CS8601, CS8602, CS8603, CS8604, CS8605, CS8618, CS8622, CS8625, CS8769

namespace Tickscope
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using Tickscope.Internal;

    /// <summary>
    /// What the debugger needs to know of a game. Each method returns the spec, so that calls can be chained.
    /// </summary>
    public sealed class GameSpec
    {
        private readonly JsonObject lists = new JsonObject();
        private readonly string name;
        private string version = "";
        private string build = "";
        private bool usesPointer;

        /// <param name="name">By this, a session finds its game.</param>
        public GameSpec(string name) => this.name = name ?? throw new ArgumentNullException(nameof(name));

        internal int? Rate { get; private set; } = 60;

        internal int FewestPlayers { get; private set; } = 1;

        internal int MostPlayers { get; private set; } = 1;

        internal bool Restores { get; private set; } = true;

        internal bool UsesRawInput { get; private set; }

        internal bool HasPicture { get; private set; }

        internal List<string> Buttons { get; } = new List<string>();

        internal List<string> Axes { get; } = new List<string>();

        internal List<(int Player, string Key, string Control)> Bindings { get; } = new List<(int, string, string)>();

        internal List<KeyValuePair<string, object>> Presets { get; } = new List<KeyValuePair<string, object>>();

        internal List<Type> HeldTypes { get; } = new List<Type>();

        internal List<object> ConstantObjects { get; } = new List<object>();

        /// <summary>Kept in sessions, to tell which release and which build recorded them.</summary>
        public GameSpec Version(string version, string build = "")
        {
            this.version = version;
            this.build = build;
            return this;
        }

        /// <summary>The pace, which is otherwise 60.</summary>
        public GameSpec TicksPerSecond(int rate)
        {
            Rate = rate > 0 ? rate : throw new ArgumentOutOfRangeException(nameof(rate), "For none, use TurnBased().");
            return this;
        }

        /// <summary>The game has no pace: a tick is played when there is input.</summary>
        public GameSpec TurnBased()
        {
            Rate = null;
            return this;
        }

        /// <summary>How many may play, which is otherwise one.</summary>
        public GameSpec Players(int fewest, int most)
        {
            if (fewest < 1 || most < fewest) throw new ArgumentException($"No game is for {fewest} to {most} players.");
            FewestPlayers = fewest;
            MostPlayers = most;
            return this;
        }

        /// <summary>Declares a button, with the first player's keys for it.</summary>
        public GameSpec Button(string name, params string[] keys)
        {
            Declare(Buttons, name);
            return Keys(0, name, keys);
        }

        /// <summary>Declares an axis, with the first player's keys for its two ends.</summary>
        public GameSpec Axis(string name, string negativeKey, string positiveKey) =>
            Axis(name).Keys(0, "-" + name, negativeKey).Keys(0, "+" + name, positiveKey);

        /// <summary>Declares an axis, from -1 to 1.</summary>
        public GameSpec Axis(string name)
        {
            Declare(Axes, name);
            return this;
        }

        /// <summary>
        /// Binds keys of a player, counted from 0, to a button or to an axis's end, such as <c>-steer</c>.
        /// </summary>
        public GameSpec Keys(int player, string control, params string[] keys)
        {
            var controls = Buttons.Concat(Axes.SelectMany(axis => new[] { "-" + axis, "+" + axis })).ToList();
            IndexOf(controls, control, "button or axis end");
            Bindings.AddRange(keys.Select(key => (player, KeyNames.Require(key), control)));
            return this;
        }

        /// <summary>The game reads <see cref="TickInput.Pointer"/>.</summary>
        public GameSpec Pointer()
        {
            usesPointer = true;
            return this;
        }

        /// <summary>The game reads keys by name, mouse motion, the wheel, text, or a time step that varies.</summary>
        public GameSpec RawInput()
        {
            UsesRawInput = true;
            return this;
        }

        /// <summary>Keeps the <c>explore</c> command off these buttons.</summary>
        public GameSpec Unexplored(params string[] buttons) =>
            Add("unexplored", buttons.Select(button => Buttons[IndexOfButton(button)]));

        /// <summary>Gives a value of the tuning a slider, and perhaps a tooltip.</summary>
        public GameSpec Tunable(string path, double low, double high, string help = null)
        {
            Add("tuning_ranges", new[] { new object[] { path, low, high } });
            return help == null ? this : TuningHelp(path, help);
        }

        /// <summary>Gives a value of the tuning a tooltip.</summary>
        public GameSpec TuningHelp(string path, string help) => Add("tuning_help", new[] { new[] { path, help } });

        /// <summary>Offers another tuning by name.</summary>
        public GameSpec Preset(string name, object tuning)
        {
            Presets.Add(KeyValuePair.Create(name, tuning ?? throw new ArgumentNullException(nameof(tuning))));
            return this;
        }

        /// <summary>
        /// Fields that tell a list's elements apart, so that lanes stay on one when others are removed.
        /// </summary>
        public GameSpec IdFields(params string[] names) => Add("id_fields", names);

        /// <summary>Values that get a lane on the timeline, such as <c>Enemies[*].Mode</c>.</summary>
        public GameSpec Machines(params string[] paths) => Add("machines", paths);

        /// <summary>Values that are shown, but may differ between two runs.</summary>
        public GameSpec Unhashed(params string[] paths) => Add("unhashed", paths);

        /// <summary>A short name for a deep path.</summary>
        public GameSpec Alias(string name, string path) => Add("aliases", new[] { new[] { name, path } });

        /// <summary>The game draws with <see cref="Painter.Picture"/>.</summary>
        public GameSpec Picture()
        {
            HasPicture = true;
            return this;
        }

        /// <summary>
        /// The game is never restored, and each run has its own process. Its state may then be in statics and closures.
        /// </summary>
        public GameSpec ReplayOnly()
        {
            Restores = false;
            return this;
        }

        /// <summary>
        /// Lets a save hold a type that no declaration leads to, as in a field of type <c>object</c>.
        /// </summary>
        public GameSpec Holds<T>()
        {
            HeldTypes.Add(typeof(T));
            return this;
        }

        /// <summary>Objects that never change, to which a restored state must point again, and not to copies.</summary>
        public GameSpec Constants(params object[] constants)
        {
            ConstantObjects.AddRange(constants.Where(constant => constant != null));
            return this;
        }

        internal int IndexOfButton(string button) => IndexOf(Buttons, button, "button");

        internal int IndexOfAxis(string axis) => IndexOf(Axes, axis, "axis");

        internal void RequirePointer()
        {
            if (!usesPointer) throw new InvalidOperationException("To use the pointer, add Pointer() to the GameSpec.");
        }

        internal void RequireRawInput(string what)
        {
            if (!UsesRawInput) throw new InvalidOperationException($"To use {what}, add RawInput() to the GameSpec.");
        }

        internal JsonObject Describe()
        {
            var keys = Bindings.Select(bound =>
                new JsonObject { { "player", bound.Player }, { "key", bound.Key }, { "control", bound.Control } });
            var description = new JsonObject
            {
                { "name", name },
                { "version", version },
                { "build", build },
                { "ticks_per_second", Rate },
                { "players", new[] { FewestPlayers, MostPlayers } },
                { "buttons", Buttons },
                { "axes", Axes },
                { "keys", keys },
                { "pointer", usesPointer },
                { "raw_input", UsesRawInput },
                { "picture", HasPicture },
                { "restores", Restores },
                { "reusable", Restores },
            };
            description.AddRange(lists);
            return description;
        }

        private static int IndexOf(List<string> names, string name, string kind)
        {
            var index = names.IndexOf(name);
            if (index >= 0) return index;
            throw new ArgumentException($"The GameSpec has no {kind} `{name}`. {Hints.Choices(name ?? "", names)}");
        }

        private void Declare(List<string> controls, string control)
        {
            if (Buttons.Contains(control) || Axes.Contains(control))
            {
                throw new ArgumentException($"`{control}` is declared twice. Bind more keys to it with Keys().");
            }
            controls.Add(control);
        }

        private GameSpec Add(string list, IEnumerable<object> items)
        {
            if (!lists.Has(list)) lists.Add(list, new List<object>());
            lists.List(list).AddRange(items);
            return this;
        }
    }
}
