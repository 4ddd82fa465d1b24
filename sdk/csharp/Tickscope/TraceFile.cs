// This is C# 7, which cannot say what may be null.
#pragma warning disable CS8600, CS8601, CS8602, CS8603, CS8604, CS8605, CS8618, CS8622, CS8625, CS8769

namespace Tickscope
{
    using System;
    using System.Collections.Generic;
    using Tickscope.Internal;

    /// <summary>
    /// Writes a trace, one state a line. It needs no <see cref="Simulation{TState}"/> and no determinism.
    /// What is reported or drawn goes with the next state that is written.
    /// </summary>
    public sealed class TraceFile : IDisposable
    {
        private readonly LineFile file;
        private readonly Action<string> warn;
        private readonly JsonObject extras = new JsonObject();
        private readonly HashSet<string> writtenImages = new HashSet<string>();
        private long tick;
        private bool isYUp;
        private bool hasWarned;

        /// <param name="path">The file, which is replaced.</param>
        /// <param name="warn">Is told if it cannot be written. By default, standard error is.</param>
        public TraceFile(string path, Action<string> warn = null)
        {
            this.warn = warn ?? (warning => Console.Error.WriteLine(warning));
            file = new LineFile(path, this.warn);
        }

        /// <summary>What is drawn with the next state. Each <see cref="Write"/> begins a new one.</summary>
        public Painter Scene { get; private set; } = new Painter(null, null);

        /// <summary>Says how the trace is shown. Call it before the first <see cref="Write"/>.</summary>
        /// <param name="rate">Ticks a second: 60 by default, or 0 for a turn-based game.</param>
        /// <param name="plane">The two coordinates of a 3D game that are drawn: xy, xz, yz or zy.</param>
        /// <param name="yUp">Whether the second of those grows upwards.</param>
        /// <param name="position">The field that holds a thing's position, or one for each coordinate.</param>
        /// <param name="idFields">Fields that identify a list's elements.</param>
        /// <param name="backdrop">Draws, once, what lies behind every tick.</param>
        public void View(
            double? rate = null, string plane = null, bool? yUp = null,
            string[] position = null, string[] idFields = null, Action<Painter> backdrop = null)
        {
            if (tick > 0) throw new InvalidOperationException("Call View before the first Write.");
            isYUp = yUp ?? false;
            var scene = new Painter(null, null);
            backdrop?.Invoke(scene);
            var view = new JsonObject();
            view.AddUnlessNull("rate", rate);
            view.AddUnlessNull("plane", plane);
            view.AddUnlessNull("y_up", yUp);
            view.AddUnlessNull("position", position);
            view.AddUnlessNull("id_fields", idFields);
            view.AddUnlessNull("backdrop", Drawn(scene));
            Set("@view", view);
        }

        /// <summary>Reports an event, perhaps with fields: <c>Event("hit", new { Damage = 3 })</c>.</summary>
        public void Event(string name, object fields = null) =>
            Add("@events", new JsonObject { { "name", name }, { "fields", JsonObject.From(Viewer.View(fields)) } });

        /// <summary>
        /// Buttons, and axes from -1 to 1: <c>Input(new { jump = true, walk = -0.5 })</c>. A list of the buttons that
        /// are held will do, and several players have a list of either.
        /// </summary>
        public void Input(object input) => Set("@input", Viewer.View(input));

        /// <summary>Shows a line in the Events panel.</summary>
        public void Log(object text) => Add("@log", $"{text}");

        /// <summary>Notes a draw that should be even from 0 to 1, and gives it back.</summary>
        public double Random(string stream, double result)
        {
            Add("@rng", new JsonObject { { "stream", stream }, { "result", result } });
            return result;
        }

        /// <summary>Writes the next tick's state, at once. An anonymous object will do.</summary>
        public void Write(object state)
        {
            if (file.IsOpen) WriteLine(state);
            extras.Clear();
            Scene = new Painter(null, null);
        }

        /// <summary>Closes the file.</summary>
        public void Dispose() => file.Dispose();

        private void WriteLine(object state)
        {
            var fields = JsonObject.From(Viewer.View(state, out var tangle));
            var line = new JsonObject { { fields.Has("tick") ? "@tick" : "tick", tick++ } };
            line.AddRange(fields);
            line.AddUnlessNull("@draw", Drawn(Scene));
            line.AddRange(extras);
            file.Write(JsonWriter.Plain(line));
            if (tangle == null || hasWarned) return;
            hasWarned = true;
            warn($"The state is too deep or interlinked to trace in full, at `{tangle}`. Each object is written once.");
        }

        private void Set(string key, object value)
        {
            extras.RemoveAll(extra => extra.Key == key);
            extras.Add(key, value);
        }

        private void Add(string key, object item)
        {
            if (!extras.Has(key)) extras.Add(key, new List<object>());
            extras.List(key).Add(item);
        }

        /// <summary>Shapes alone are a list, for the debugger marks the state's positions only over a list.</summary>
        private object Drawn(Painter scene)
        {
            var hasOnlyShapes = scene.HasOnlyShapes;
            scene.YUp |= isYUp;
            var whole = scene.Finish(writtenImages);
            writtenImages.UnionWith(scene.ImageIds());
            var images = whole.Object("images");
            whole.RemoveAll(part => part.Key == "images");
            if (extras.Has("@images")) extras.Object("@images").AddRange(images);
            else if (images.Count > 0) extras.Add("@images", images);
            if (!hasOnlyShapes) return whole;
            return whole.List("shapes").Count > 0 ? whole["shapes"] : null;
        }
    }
}
