using System;
using System.Collections.Generic;
using System.Linq;
using Tickscope;
using Tickscope.Internal;

namespace SdkTests
{
    internal static class RecorderTests
    {
        private const string End = "{\"end\":true}\n";

        public static void PlayWithEditsAndAReportVerifies()
        {
            using (var box = new Sandbox())
            {
                Record(box, new Walk());
                Check.Has(box.Debugger(0, "verify", Sandbox.LastRun), "ok");
                Check.Has(box.Debugger(0, "info", "replays/bug-1.ticks"), "too fast");
                Check.Has(box.Read("replays/bug-1.ticks"), "{\"tick\":100,", "\"png\":\"iVBORw0KGgo", End);
                Check.Equal(2, box.Read(Sandbox.LastRun).Split(End).Length);
            }
        }

        public static void AChangedGameDiverges()
        {
            using (var box = new Sandbox())
            {
                Record(box, new Walk { Drift = 1e-9 });
                Check.Has(box.Debugger(1, "verify", Sandbox.LastRun), "diverged");
            }
        }

        public static void TheGameSeesRawInputAsItIsRecorded()
        {
            using (var box = new Sandbox("raw"))
            {
                var options = box.Options;
                options.Players = 2;
                using (var recorder = new Recorder<List<object>>(new RawGame(), options))
                {
                    recorder.Input.SetPointer(1.23456, -0.0001);
                    recorder.Input.AddMotion(0.5, 0);
                    recorder.Input.AddMotion(0.25, -2);
                    recorder.Input.AddText("é\"");
                    recorder.Input.SetKey("W", true);
                    recorder.Input.SetKey("W", false);
                    recorder.Inputs[1].SetKey("G", true);
                    recorder.Step(1 / 59.94);
                    recorder.Step();
                    recorder.Report();

                    var seen = recorder.State.ConvertAll(tick => JsonWriter.Plain(Viewer.View(tick)));
                    Check.Has(seen[0], "1.235,", "0.75,", "0.016683,", "hasW\":true", "isGoing\":true");
                    Check.Has(seen[1], "1.235", "Text\":\"\"", "0.01666666", "hasW\":false", "isGoing\":true");
                }
                Check.Has(box.Read("replays/bug-1.ticks"), "\"png\"");
                Check.Has(box.Debugger(0, "verify", Sandbox.LastRun), "ok");
                box.Debugger(0, "render", Sandbox.LastRun, "-o", "picture.png");
            }
        }

        public static void AnExceptionEndsTheRecordingWithItsFault()
        {
            using (var box = new Sandbox())
            {
                using (var recorder = new Recorder<Walker>(new Walk(), box.Options))
                {
                    recorder.Step();
                    recorder.Input.SetButton("throw", true);
                    Check.Throws<InvalidOperationException>(recorder.Step, "it fell over");
                    recorder.Step();
                    Check.That(recorder.HasCrashed && recorder.Report() != null, "a report after the crash");
                }
                Check.Has(box.Debugger(1, "verify", "replays/bug-1.ticks"), "reproduces", "tick 2");
            }
        }

        public static void AKilledGameKeepsTheFatalInput()
        {
            using (var box = new Sandbox())
            {
                Sandbox.Finish(box.StartChild("killed"));
                Check.Has(box.Read(Sandbox.LastRun).TrimEnd().Split('\n').Last(), "\"die\"");
            }
        }

        public static void AnExitOrAnUnhandledExceptionLeavesTheFileWhole()
        {
            using (var box = new Sandbox())
            {
                Sandbox.Finish(box.StartChild("exit"));
                Check.Has(box.Read(Sandbox.LastRun), "{\"tick\":10,", End);
                Sandbox.Finish(box.StartChild("unhandled"));
                Check.Has(box.Read(Sandbox.LastRun), "InvalidOperationException: the renderer broke\"}\n" + End);
            }
        }

        public static void ControlCLeavesTheFileWhole()
        {
            using (var box = new Sandbox())
            {
                var child = box.StartChildInTerminal("interrupted");
                Check.Has(child.StandardOutput.ReadLine(), "waiting");
                child.StandardInput.Write('\u0003');
                child.StandardInput.Flush();
                Check.That(Sandbox.Finish(child).Status != 0, "the game to be interrupted");
                Check.Has(box.Read(Sandbox.LastRun), "{\"tick\":10,", End);
            }
        }

        public static void AWriteErrorIsSaidAndPlayGoesOn()
        {
            using (var box = new Sandbox())
            {
                box.Write("replays", "a file in the folder's way");
                var warnings = new List<string>();
                var options = box.Options;
                options.Warn = warnings.Add;
                using (var recorder = new Recorder<Walker>(new Walk(), options))
                {
                    recorder.Step();
                    Check.Equal(null, recorder.Report());
                    Check.Equal(1, recorder.Tick);
                }
                Check.Equal(2, warnings.Count);
                Check.Has(warnings[0], "cannot write", "last-run.ticks");
            }
        }

        public static void ATraceIsPlainJsonThatTheDebuggerReads()
        {
            using (var box = new Sandbox())
            using (var trace = new TraceFile(box.PathOf("run.jsonl")))
            {
                trace.Write(new { tick = 9, Speed = 0.1f, Stock = new Dictionary<int, double> { { 3, 1 } } });
                trace.Write(new { tick = 9, Speed = float.NaN, Stock = new Dictionary<int, double> { { 3, 2 } } });
                Check.Has(box.Debugger(0, "find", "run.jsonl", "is_nan(Speed) && Stock[3] == 2"), "tick 1\n");
                trace.Dispose();
                Check.Has(box.Read("run.jsonl"), "{\"@tick\":0,\"tick\":9,\"Speed\":0.1,\"Stock\":{\"3\":1.0}}\n");
            }
        }

        public static void ATracesReportsGoWithTheNextState()
        {
            using (var box = new Sandbox())
            using (var trace = new TraceFile(box.PathOf("run.jsonl")))
            {
                var idFields = new[] { "Tag" };
                trace.View(rate: 50, idFields: idFields);
                trace.Write(new { Units = new[] { new { Tag = 7, X = 0.0 } } });
                trace.Event("hit", new { Damage = 3, Luck = double.NaN });
                trace.Input(new { jump = true, walk = -1f });
                trace.Log("a \"door\"");
                trace.Write(new { Units = new[] { new { Tag = 7, X = trace.Random("loot", 0.25) } } });
                trace.Write(new { Units = new[] { new { Tag = 7, X = 2.0 } } });
                Check.Throws<InvalidOperationException>(() => trace.View(rate: 30), "before the first Write");

                Action<string> holdsAtOne = when => Check.Has(box.Debugger(0, "find", "run.jsonl", when), "tick 1\n");
                holdsAtOne("event(hit, e => e.Damage == 3 && is_nan(e.Luck))");
                holdsAtOne("input.jump && input.walk == -1");
                holdsAtOne("Units[Tag=7].X == 0.25");
                box.Debugger(0, "export", "run.jsonl", "--format", "jsonl", "--with", "log,rng", "-o", "read.jsonl");
                Check.Has(box.Read("read.jsonl"), "a \\\"door\\\"", "\"stream\":\"loot\"", "\"result\":0.25");
            }
        }

        public static void ATraceHasAPictureAndEachImageOnce()
        {
            using (var box = new Sandbox())
            using (var trace = new TraceFile(box.PathOf("run.jsonl")))
            {
                var dot = new Pixels(1, 1, new byte[4]);
                trace.View(yUp: true, backdrop: scene => scene.Rect(0, 0, 9, 9, 0x112233));
                trace.Scene.Image(1, 1, 2, 2, dot);
                trace.Write(new { X = 0 });
                trace.Scene.Picture(dot);
                trace.Write(new { X = 1 });
                Check.Lacks(box.Debugger(0, "render", "run.jsonl", "--tick", "0", "-o", "0.png"), "warning");
                Check.Lacks(box.Debugger(0, "render", "run.jsonl", "--tick", "1", "-o", "1.png"), "warning");
                trace.Dispose();
                var lines = box.Read("run.jsonl").Split('\n');
                Check.Has(lines[0], "\"backdrop\":[{\"corners\":[[0.0,0.0],[9.0,9.0]]", "\"@draw\":[", "@images");
                Check.Has(lines[1], "\"y_up\":true", dot.Id);
                Check.Lacks(lines[1], "@images");
            }
        }

        private static void Record(Sandbox box, Walk game)
        {
            using (var recorder = new Recorder<Walker>(game, box.Options))
            {
                for (var tick = 0; tick < 150; tick++)
                {
                    recorder.Input.SetAxis("walk", Math.Sin(tick / 9.0));
                    recorder.Input.SetKey(nameof(ConsoleKey.Spacebar), tick % 20 < 3);
                    if (tick == 64) game.Tuning.Speed = 0.7f;
                    if (tick == 70) game.Level = new WalkLevel { Start = -3 };
                    if (tick == 100) recorder.Report("too fast", new Pixels(2, 1, new byte[8]));
                    recorder.Step();
                }
            }
        }
    }
}
