// This is C# 7, which cannot say what may be null.
#pragma warning disable CS8600, CS8601, CS8602, CS8603, CS8604, CS8605, CS8618, CS8622, CS8625, CS8769

namespace Tickscope
{
    using System;
    using System.Collections.Generic;
    using Tickscope.Internal;

    /// <summary>
    /// A game's rules. <see cref="DebugServer"/> debugs them, and a <see cref="Recorder{TState}"/> plays them.
    /// </summary>
    /// <typeparam name="TState">All that changes during play. Its fields are shown and saved.</typeparam>
    public abstract class Simulation<TState> : IRules where TState : class
    {
        Type IRules.StateType => typeof(TState);

        Setting IRules.Tuning => TuningSetting;

        Setting IRules.Level => LevelSetting;

        internal Setting TuningSetting { get; set; }

        internal Setting LevelSetting { get; set; }

        GameSpec IRules.Describe() => Describe();

        object IRules.Create() => Create();

        void IRules.Step(object state, IReadOnlyList<TickInput> inputs) => Step((TState)state, inputs);

        void IRules.Draw(object state, Painter painter) => Draw((TState)state, painter);

        object IRules.View(object state) => View((TState)state);

        void IRules.Restored(object state) => Restored((TState)state);

        void IRules.TuningChanged(object state) => TuningChanged((TState)state);

        void IRules.LevelChanged(object state) => LevelChanged((TState)state);

        /// <summary>Names the game and its controls.</summary>
        protected abstract GameSpec Describe();

        /// <summary>Makes the state of tick 0.</summary>
        protected abstract TState Create();

        /// <summary>
        /// Plays one tick, with an input for each player. It must not read a clock, a device or a file.
        /// </summary>
        protected abstract void Step(TState state, IReadOnlyList<TickInput> inputs);

        /// <summary>Draws the state in the debugger's viewport, and changes nothing.</summary>
        protected virtual void Draw(TState state, Painter painter) { }

        /// <summary>What the debugger shows, searches and compares. An anonymous object will do.</summary>
        protected virtual object View(TState state) => state;

        /// <summary>Rebuilds what is marked <see cref="NotStateAttribute"/>, after a restore or an edit.</summary>
        protected virtual void Restored(TState state) { }

        /// <summary>Fits the state to a tuning that was changed between two ticks.</summary>
        protected virtual void TuningChanged(TState state) { }

        /// <summary>Fits the state to a level that was replaced between two ticks.</summary>
        protected virtual void LevelChanged(TState state) { }
    }

    /// <summary>A game with values that the debugger can change while it runs.</summary>
    /// <typeparam name="TState">All that changes during play.</typeparam>
    /// <typeparam name="TTuning">Those values. A new one holds the built-in tuning.</typeparam>
    public abstract class Simulation<TState, TTuning> : Simulation<TState>
        where TState : class
        where TTuning : class, new()
    {
        /// <summary>Starts with the built-in tuning.</summary>
        protected Simulation() => TuningSetting = new Setting("tuning", new TTuning());

        /// <summary>The tuning in force. A recorder notices changes that are made to it between ticks.</summary>
        public TTuning Tuning => (TTuning)TuningSetting.Value;
    }

    /// <summary>A game with a tuning and a level.</summary>
    /// <typeparam name="TState">All that changes during play.</typeparam>
    /// <typeparam name="TTuning">Values that the debugger can change while it runs.</typeparam>
    /// <typeparam name="TLevel">What a level's JSON file holds. A new one is the built-in level.</typeparam>
    public abstract class Simulation<TState, TTuning, TLevel> : Simulation<TState, TTuning>
        where TState : class
        where TTuning : class, new()
        where TLevel : class, new()
    {
        /// <summary>Starts with the built-in level.</summary>
        protected Simulation() => LevelSetting = new Setting("level", new TLevel());

        /// <summary>The level in force, which the game only reads. A recorder notices when it is replaced.</summary>
        public TLevel Level
        {
            get => (TLevel)LevelSetting.Value;
            set => LevelSetting.Value = value ?? throw new ArgumentNullException(nameof(value));
        }
    }
}
