// This is C# 7, which cannot say what may be null.
#pragma warning disable CS8600, CS8601, CS8602, CS8603, CS8604, CS8605, CS8618, CS8622, CS8625, CS8769

namespace Tickscope.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Diagnostics;
    using System.Linq;

    /// <summary>Answers one <c>run</c> request: plays its steps, and gathers what it asks for after each.</summary>
    internal sealed class Batch
    {
        private const char EndOfTick = '\x1E';

        private readonly Run run;
        private readonly Func<JsonObject> draw;
        private readonly List<JsonObject> steps;
        private readonly long deadline;
        private readonly bool wantsVisualLog;

        // Each is null unless it was asked for.
        private readonly List<object> logs, views, scenes;
        private readonly Column[] columns;

        private int played;
        private int nextClockCheck = 1;

        /// <param name="run">The game, which is played on.</param>
        /// <param name="request">The debugger's.</param>
        /// <param name="paths">A reader for each path of the request.</param>
        /// <param name="draw">Gives the scene. Null if the game draws none.</param>
        public Batch(Run run, JsonObject request, List<PathReader> paths, Func<JsonObject> draw)
        {
            this.run = run;
            this.draw = draw;
            steps = request.List("steps").Cast<JsonObject>().ToList();
            var seconds = JsonReader.ToDouble(request["milliseconds"] ?? 100L) / 1000;
            deadline = Stopwatch.GetTimestamp() + (long)(seconds * Stopwatch.Frequency);

            var gather = request.Object("gather") ?? new JsonObject();
            var needsViews = paths.Count > 0 && (run.IsTangled || paths.Any(path => path.NeedsViews));
            if (gather.Flag("log")) logs = new List<object>();
            wantsVisualLog = gather.Flag("visual");
            if (gather.Flag("view") || needsViews) views = new List<object>();
            if (gather.Flag("scene") && draw != null) scenes = new List<object>();
            var ticks = (int)steps.Sum(step => (long)step["ticks"]);
            if (paths.Count > 0 && !needsViews) columns = paths.Select(path => new Column(path, ticks)).ToArray();
        }

        public JsonObject Play()
        {
            var result = new JsonObject();
            try
            {
                PlaySteps();
            }
            catch (Exception error) when (!(error is MisfitException))
            {
                result.Add("fault", Sources.Fault(error));
            }
            run.Log = null;
            result.Add("ticks", played);
            result.AddUnlessNull("logs", logs);
            result.AddUnlessNull("views", views);
            result.AddUnlessNull("scenes", scenes);
            result.AddUnlessNull("columns", columns?.Select(column => column.ToJson()));
            result.Add("warnings", run.Game.TakeWarnings());
            return result;
        }

        private void PlaySteps()
        {
            foreach (var step in steps)
            {
                var inputs = step.List("inputs").ConvertAll(input => new TickInput((JsonObject)input, run.Game.Spec));
                for (var left = (long)step["ticks"]; left > 0; left--)
                {
                    PlayTick(inputs);
                    if (++played == nextClockCheck && IsTimeUp()) return;
                }
            }
        }

        private void PlayTick(List<TickInput> inputs)
        {
            if (logs != null) run.Log = new TickLog(wantsVisualLog);
            run.Step(inputs);
            if (logs == null && views == null && scenes == null && columns == null) return;

            var log = run.Log;
            run.Log = null;
            // The game's View may throw, so it goes first, and the lists stay of one length.
            var viewed = columns == null ? null : run.Viewed();
            views?.Add(JsonWriter.Ahead(run.View()));
            if (columns != null)
            {
                foreach (var column in columns) column.Add(viewed);
            }
            scenes?.Add(JsonWriter.Ahead(TryDraw()));
            if (log == null) return;
            logs.Add(log.Lists);
            Console.Out.Write(EndOfTick);
            Console.Out.Flush();
        }

        private JsonObject TryDraw()
        {
            try
            {
                return draw();
            }
            catch (Exception)
            {
                // The debugger asks for this scene again by itself, and gets the fault then.
                return null;
            }
        }

        // Reading the clock can cost as much as a small game's tick, so it is done less often as the batch grows.
        private bool IsTimeUp()
        {
            nextClockCheck = played + 1 + Math.Min(played / 16, 31);
            return Stopwatch.GetTimestamp() >= deadline;
        }
    }
}
