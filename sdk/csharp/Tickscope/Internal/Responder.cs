// This is C# 7, which cannot say what may be null.
#pragma warning disable CS8600, CS8601, CS8602, CS8603, CS8604, CS8605, CS8618, CS8622, CS8625, CS8769

namespace Tickscope.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    /// <summary>Gives the reply to each of the debugger's requests.</summary>
    internal sealed class Responder
    {
        private const string Unsupported = "unsupported";

        private readonly IRules rules;
        private readonly Dictionary<string, PathReader> readers = new Dictionary<string, PathReader>();
        private Definition game;
        private JsonObject description;
        private Run running;
        private bool hasCheckedForTangles;

        /// <summary>The ids of the images in the last scene, which the debugger still has.</summary>
        private HashSet<string> sentImages = new HashSet<string>();

        public Responder(IRules rules) => this.rules = rules;

        private Run Running => running ?? throw new MisfitException("no game is running");

        public object Answer(JsonObject request)
        {
            try
            {
                // Not in the constructor, so that a mistake in Describe reaches the debugger as a fault.
                game = game ?? new Definition(rules);
                description = description ?? game.Describe();
                return Dispatch(request);
            }
            catch (MisfitException error)
            {
                return new JsonObject { { "error", new JsonObject { { "message", error.Message } } } };
            }
            catch (Exception error)
            {
                return new JsonObject { { "fault", Sources.Fault(error) } };
            }
        }

        private static JsonObject Ok(object result) => new JsonObject { { "ok", result } };

        private object Dispatch(JsonObject request)
        {
            switch (request["request"] as string)
            {
                case "describe":
                    return Ok(new JsonObject { { "games", new[] { description } } });
                case "create":
                    return Ok(Create(request));
                case "run":
                    return Ok(Play(request));
                case "view":
                    return Ok(Running.View());
                case "draw":
                    return game.CanDraw ? Ok(Draw(request["visible"] as List<object>)) : (object)Unsupported;
                case "save":
                    return game.Spec.Restores ? Ok(Running.Save()) : (object)Unsupported;
                case "edit":
                    Edit(request.Object("change"));
                    return Ok(null);
                default:
                    return Unsupported;
            }
        }

        private JsonObject Create(JsonObject request)
        {
            running = null;
            hasCheckedForTangles = false;
            sentImages.Clear();
            var setup = request.Object("setup");
            game.SetLevel(setup.Object("level"));
            game.SetTuning(setup.Object("tuning"));

            var log = request.Flag("log") ? new TickLog(request.Flag("visual")) : null;
            var run = new Run(game, ulong.Parse((string)setup["seed"], Numbers.Invariant), (int)(long)setup["players"]);
            run.Log = log;
            if (request["from"] is JsonObject saved) run.Restore(saved);
            else run.Create();
            run.Log = null;
            running = run;

            var result = new JsonObject { { "warnings", game.TakeWarnings() } };
            result.AddUnlessNull("log", log?.Lists);
            return result;
        }

        private JsonObject Play(JsonObject request)
        {
            var paths = request.Object("gather")?.List("paths").Cast<JsonObject>().Select(ReaderOf).ToList();
            if (paths?.Count > 0 && !hasCheckedForTangles)
            {
                Running.View();
                hasCheckedForTangles = true;
            }
            var draw = game.CanDraw ? () => Draw(null) : (Func<JsonObject>)null;
            var result = new Batch(Running, request, paths ?? new List<PathReader>(), draw).Play();
            if (result.Has("fault")) running = null;
            return result;
        }

        private PathReader ReaderOf(JsonObject path)
        {
            var steps = path.List("steps");
            var key = JsonWriter.Plain(steps);
            return readers.TryGetValue(key, out var reader) ? reader : readers[key] = new PathReader(steps);
        }

        private JsonObject Draw(List<object> visible)
        {
            var painter = new Painter(game.Spec, visible?.ConvertAll(JsonReader.ToDouble));
            Running.Draw(painter);
            var scene = painter.Finish(sentImages);
            sentImages = painter.ImageIds();
            return scene;
        }

        private void Edit(JsonObject change)
        {
            var run = Running;
            if (change["tuning"] is JsonObject tuning)
            {
                game.SetTuning(tuning);
                run.TuningChanged();
            }
            else if (change["level"] is JsonObject level)
            {
                game.SetLevel(level);
                run.LevelChanged();
            }
            else if (change["state"] is JsonObject state)
            {
                run.EditState((string)state["path"], state.Object("value")["json"]);
            }
        }
    }
}
