// This is C# 7, which cannot say what may be null.
#pragma warning disable CS8600, CS8601, CS8602, CS8603, CS8604, CS8605, CS8618, CS8622, CS8625, CS8769

namespace Tickscope.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    /// <summary>
    /// One playing of a game, for the debugger or for a recorder: its state, tick and random streams.
    /// </summary>
    internal sealed class Run
    {
        [ThreadStatic]
        private static Run current;

        private readonly Dictionary<string, Generator> streams = new Dictionary<string, Generator>();

        public Run(Definition game, ulong seed, int players)
        {
            Game = game;
            Seed = seed;
            Players = players;
        }

        /// <summary>The run whose code this thread is in, or null.</summary>
        public static Run Current => current;

        public Definition Game { get; }

        public ulong Seed { get; }

        public int Players { get; }

        public long Tick { get; private set; }

        public object State { get; private set; }

        /// <summary>Null unless the debugger wants this tick's.</summary>
        public TickLog Log { get; set; }

        /// <summary>False while the game draws or is looked at, which must change nothing.</summary>
        public bool MayRoll { get; private set; }

        /// <summary>Whether a view has had to show each object once, which a path cannot follow by itself.</summary>
        public bool IsTangled { get; private set; }

        public void Create()
        {
            using (Enter(true)) State = Game.Rules.Create();
            if (State == null) throw new InvalidOperationException("Create must return the state, and not null.");
        }

        public void Step(IReadOnlyList<TickInput> inputs)
        {
            Tick++;
            using (Enter(true)) Game.Rules.Step(State, inputs);
        }

        public void Draw(Painter painter)
        {
            using (Enter(false)) Game.Rules.Draw(State, painter);
        }

        /// <summary>The object that the view is made from.</summary>
        public object Viewed()
        {
            if (!Game.HasOwnView) return State;
            using (Enter(false)) return Game.Rules.View(State);
        }

        public object View()
        {
            var view = Viewer.View(Viewed(), out var tangle);
            if (tangle != null && !IsTangled)
            {
                IsTangled = true;
                Game.Warn($"The state is too deep or interlinked to show in full, at `{tangle}`. Each object is shown "
                    + "once, and searches are slow. Override View to choose what is shown, or mark links [NotState].");
            }
            return view;
        }

        public Generator Stream(string name)
        {
            if (streams.TryGetValue(name, out var stream)) return stream;
            return streams[name] = new Generator(this, Generator.FirstValue(name, Seed));
        }

        public JsonObject Save()
        {
            var state = Saver.Save(State, Game.Rules.StateType, "state", Game.Catalog);
            var lastValues = streams.OrderBy(stream => stream.Key, StringComparer.Ordinal)
                .Select(stream => new object[] { stream.Key, stream.Value.Last });
            var saved = new JsonObject
            {
                { "state", Definition.Data(state) },
                { "streams", lastValues.ToList() },
                { "tick", Tick },
            };
            var view = View();
            if (JsonWriter.Tagged(view) != JsonWriter.Tagged(state)) saved.Add("view", Definition.Data(view));
            return saved;
        }

        public void Restore(JsonObject saved)
        {
            State = Loader.Restore(saved.Object("state")["json"], Game.Rules.StateType, Game.Catalog)
                ?? throw new MisfitException("the saved state is empty");
            Tick = saved["tick"] as long? ?? 0;
            foreach (List<object> stream in saved.List("streams"))
            {
                streams[(string)stream[0]] = new Generator(this, (long)stream[1]);
            }
            using (Enter(false)) Game.Rules.Restored(State);
        }

        public void EditState(string path, object value)
        {
            State = StateEditor.Set(State, path, type => Loader.Read(value, type, path, Game.Catalog, Game.Warn));
            using (Enter(false)) Game.Rules.Restored(State);
        }

        public void TuningChanged()
        {
            using (Enter(true)) Game.Rules.TuningChanged(State);
        }

        public void LevelChanged()
        {
            using (Enter(true)) Game.Rules.LevelChanged(State);
        }

        private Visit Enter(bool mayRoll)
        {
            var visit = new Visit(current);
            current = this;
            MayRoll = mayRoll;
            return visit;
        }

        private struct Visit : IDisposable
        {
            private readonly Run outer;

            public Visit(Run outer)
            {
                this.outer = outer;
            }

            public void Dispose() => current = outer;
        }
    }
}
