namespace Tickscope.Internal
{
    using System;
    using System.Collections.Generic;

    /// <summary>A <see cref="Simulation{TState}"/>, whatever its types.</summary>
    internal interface IRules
    {
        Type StateType { get; }

        /// <summary>Null if the game has none.</summary>
        Setting Tuning { get; }

        /// <summary>Null if the game has none.</summary>
        Setting Level { get; }

        GameSpec Describe();

        object Create();

        void Step(object state, IReadOnlyList<TickInput> inputs);

        void Draw(object state, Painter painter);

        object View(object state);

        void Restored(object state);

        void TuningChanged(object state);

        void LevelChanged(object state);
    }

    /// <summary>A game's tuning or its level.</summary>
    internal sealed class Setting
    {
        public Setting(string name, object value)
        {
            Name = name;
            Value = value;
            Type = value.GetType();
        }

        /// <summary>As the protocol has it.</summary>
        public string Name { get; }

        public Type Type { get; }

        public object Value { get; set; }
    }
}
