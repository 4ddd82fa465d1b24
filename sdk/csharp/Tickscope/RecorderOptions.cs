namespace Tickscope
{
    using System;

    /// <summary>How a <see cref="Recorder{TState}"/> starts.</summary>
    public sealed class RecorderOptions
    {
        /// <summary>Where <c>last-run.ticks</c> and the reports go.</summary>
        public string Folder { get; set; } = "replays";

        /// <summary>False plays the game just the same, but writes nothing.</summary>
        public bool IsRecording { get; set; } = true;

        /// <summary>The random streams' seed, which is otherwise new for each run.</summary>
        public ulong? Seed { get; set; }

        /// <summary>How many play, which is otherwise the fewest that the game allows.</summary>
        public int? Players { get; set; }

        /// <summary>Is told of a file that cannot be written, and of a state that is too tangled to show.</summary>
        public Action<string> Warn { get; set; } = warning => Console.Error.WriteLine(warning);
    }
}
