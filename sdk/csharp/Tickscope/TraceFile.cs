// This is C# 7, which cannot say what may be null.
#pragma warning disable CS8600, CS8601, CS8602, CS8603, CS8604, CS8605, CS8618, CS8622, CS8625, CS8769

namespace Tickscope
{
    using System;
    using Tickscope.Internal;

    /// <summary>
    /// Writes a trace, one state a line. It needs no <see cref="Simulation{TState}"/> and no determinism.
    /// </summary>
    public sealed class TraceFile : IDisposable
    {
        private readonly LineFile file;
        private readonly Action<string> warn;
        private long tick;
        private bool hasWarned;

        /// <param name="path">The file, which is replaced.</param>
        /// <param name="warn">Is told if it cannot be written. By default, standard error is.</param>
        public TraceFile(string path, Action<string> warn = null)
        {
            this.warn = warn ?? (warning => Console.Error.WriteLine(warning));
            file = new LineFile(path, this.warn);
        }

        /// <summary>Writes the next tick's state, at once. An anonymous object will do.</summary>
        public void Write(object state)
        {
            if (!file.IsOpen) return;
            var fields = JsonObject.From(Viewer.View(state, out var tangle));
            var line = new JsonObject { { fields.Has("tick") ? "@tick" : "tick", tick++ } };
            line.AddRange(fields);
            file.Write(JsonWriter.Plain(line));
            if (tangle == null || hasWarned) return;
            hasWarned = true;
            warn($"The state is too deep or interlinked to trace in full, at `{tangle}`. Each object is written once.");
        }

        /// <summary>Closes the file.</summary>
        public void Dispose() => file.Dispose();
    }
}
