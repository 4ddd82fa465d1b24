// This is C# 7, which cannot say what may be null.
#pragma warning disable CS8600, CS8601, CS8602, CS8603, CS8604, CS8605, CS8618, CS8622, CS8625, CS8769

namespace Tickscope
{
    using System;
    using System.Collections.Concurrent;
    using System.Collections.Generic;
    using System.Runtime.CompilerServices;
    using Tickscope.Internal;

    /// <summary>
    /// The running game, for any code that <c>Create</c> or <c>Step</c> calls on their thread. Reports cost next to
    /// nothing unless the debugger is asking for them. The compiler fills in each <c>file</c> and <c>line</c>.
    /// </summary>
    public static class Scope
    {
        private static readonly ConcurrentDictionary<string, RandomStream> Streams =
            new ConcurrentDictionary<string, RandomStream>();

        /// <summary>The tick that is being computed: 0 in <c>Create</c>, and 1 in the first <c>Step</c>.</summary>
        public static long Tick => Running.Tick;

        /// <summary>The run's seed.</summary>
        public static ulong Seed => Running.Seed;

        /// <summary>How many are playing.</summary>
        public static int Players => Running.Players;

        /// <summary>Whether the debugger is asking for reports, for one that is costly to put together.</summary>
        public static bool IsLogging => Log != null;

        private static TickLog Log => Run.Current?.Log;

        private static Run Running =>
            Run.Current ?? throw new InvalidOperationException("Use this only in Create or Step, and on their thread.");

        /// <summary>The random stream of that name. Drawing from one never changes another.</summary>
        public static RandomStream Rng(string name) => Streams.GetOrAdd(name, own => new RandomStream(own));

        /// <summary>Reports an event, perhaps with fields: <c>Event("hit", new { Damage = 3 })</c>.</summary>
        public static void Event(
            string name, object fields = null, [CallerFilePath] string file = "", [CallerLineNumber] int line = 0)
        {
            if (!IsLogging) return;
            var entry = new JsonObject { { "name", name }, { "fields", JsonObject.From(Viewer.View(fields)) } };
            Log.Add("events", entry, file, line);
        }

        /// <summary>Moves a state machine to <paramref name="next"/> and, if that changes it, reports why.</summary>
        public static void Transition<T>(
            ref T machine, T next, string reason, [CallerFilePath] string file = "", [CallerLineNumber] int line = 0)
        {
            machine = Transition(machine, next, reason, file, line);
        }

        /// <summary>The same for a property: <c>Mode = Transition(Mode, Mode.Dive, "its turn")</c>.</summary>
        public static T Transition<T>(
            T current, T next, string reason, [CallerFilePath] string file = "", [CallerLineNumber] int line = 0)
        {
            if (!IsLogging || EqualityComparer<T>.Default.Equals(current, next)) return next;
            var entry = new JsonObject { { "from", NameOf(current) }, { "to", NameOf(next) } };
            entry.Add("reason", reason ?? "");
            Log.Add("transitions", entry, file, line);
            return next;
        }

        /// <summary>
        /// Stops the debugger on this tick. A forced break does so even when breakpoints are switched off.
        /// </summary>
        public static void Break(
            string message, bool forced = false, [CallerFilePath] string file = "", [CallerLineNumber] int line = 0)
        {
            Log?.Add("breaks", new JsonObject { { "message", message ?? "" }, { "forced", forced } }, file, line);
        }

        /// <summary>
        /// Shows a line in the Events panel, with its place in the code. Console.WriteLine gets there without.
        /// </summary>
        public static void Print(object text, [CallerFilePath] string file = "", [CallerLineNumber] int line = 0) =>
            Log?.Add("output", new JsonObject { { "text", $"{text}" } }, file, line);

        private static string NameOf(object state)
        {
            if (state == null) return "None";
            var shape = Shape.Of(state.GetType());
            return shape is ScalarShape scalar ? JsonWriter.KeyText(scalar.Show(state)) : shape.Name;
        }
    }
}
