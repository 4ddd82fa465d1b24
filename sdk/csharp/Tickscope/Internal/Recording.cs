// This is C# 7, which cannot say what may be null.
#pragma warning disable CS8600, CS8601, CS8602, CS8603, CS8604, CS8605, CS8618, CS8622, CS8625, CS8769

namespace Tickscope.Internal
{
    using System;
    using System.Collections.Generic;
    using System.IO;
    using System.Linq;
    using System.Runtime.InteropServices;

    /// <summary>The file of one run's real play, and the reports that are copied from it.</summary>
    internal sealed class Recording : IDisposable
    {
        private const int TicksBetweenViews = 64;
        private const string End = "{\"end\":true}";

        private readonly Run run;
        private readonly string folder;
        private readonly Action<string> warn;
        private readonly LineFile file;
        private long viewedTick = -1;

        /// <summary>The line that says how the game crashed, or null.</summary>
        private string fault;

        /// <summary>Begins the file, before the game is created.</summary>
        public Recording(Run run, string folder, Action<string> warn)
        {
            this.run = run;
            this.folder = folder;
            this.warn = warn;
            var description = run.Game.Describe();
            var setup = new JsonObject
            {
                { "seed", run.Seed.ToString(Numbers.Invariant) },
                { "players", run.Players },
                { "level", description["level"] },
                { "tuning", description["tuning"] },
            };
            file = new LineFile(Path.Combine(folder, "last-run.ticks"), warn);
            Write(new JsonObject
            {
                { "tickscope_recording", 1 },
                { "game", description },
                { "setup", setup },
                { "system", SystemName() },
            });
        }

        public void AddStep(IEnumerable<JsonObject> inputs) =>
            Write(new JsonObject { { "ticks", 1 }, { "inputs", inputs } });

        public void AddEdit(Setting setting) =>
            Write(new JsonObject { { "edit", new JsonObject { { setting.Name, run.Game.Save(setting) } } } });

        public void AddViewIfDue()
        {
            if (run.Tick % TicksBetweenViews == 0) AddView();
        }

        public void AddView()
        {
            if (viewedTick == run.Tick || fault != null || !file.IsOpen) return;
            Write(new JsonObject { { "tick", run.Tick }, { "view", run.View() } });
            viewedTick = run.Tick;
            foreach (var warning in run.Game.TakeWarnings()) warn(warning);
        }

        public void AddMark(string note, Pixels screenshot)
        {
            AddView();
            var mark = new JsonObject { { "mark", note } };
            if (screenshot != null) mark.Add("png", Convert.ToBase64String(Png.Encode(screenshot)));
            Write(mark);
        }

        public void EndWithFault(Exception error)
        {
            fault = JsonWriter.Tagged(new JsonObject { { "fault", Sources.Fault(error) } });
            MakeWhole();
        }

        /// <summary>Ends the file for now. The ending is taken back if more is written.</summary>
        public void MakeWhole() => file.WriteEnding(fault == null ? End : fault + "\n" + End);

        /// <summary>Saves a copy under the first free name. Null if that cannot be done.</summary>
        public string SaveReport()
        {
            MakeWhole();
            try
            {
                if (!file.IsOpen) throw new IOException("The recording has stopped.");
                var paths = Enumerable.Range(1, int.MaxValue)
                    .Select(number => Path.Combine(folder, $"bug-{number}.ticks"));
                var path = paths.First(candidate => !File.Exists(candidate));
                using (var copy = new FileStream(path, FileMode.CreateNew)) file.CopyTo(copy);
                return path;
            }
            catch (Exception error) when (LineFile.IsFileError(error))
            {
                warn($"Tickscope cannot save the report: {error.Message}");
                return null;
            }
        }

        public void Dispose() => file.Dispose();

        private static string SystemName()
        {
            var runtime = RuntimeInformation.FrameworkDescription.Split('(')[0].Trim();
            return $"{runtime} {Environment.OSVersion.Platform} {RuntimeInformation.ProcessArchitecture}";
        }

        private void Write(JsonObject line) => file.Write(JsonWriter.Tagged(line));
    }
}
