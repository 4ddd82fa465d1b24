using System;
using System.IO;
using System.Linq;
using Tickscope;
using Tickscope.Internal;

namespace SdkTests
{
    internal static class ServeTests
    {
        private const string Setup = "'setup':{'seed':'1','players':1,'level':{'json':{}},'tuning':{'json':{}}}";

        public static void ALogHasEachReportWithItsSite()
        {
            var game = Started(new Walk());
            const string Steps = "[{'ticks':1,'inputs':[{'buttons':['roll'],'axes':{'walk':1}}]}]";
            var batch = Ask(game, "'run','gather':{'log':true},'steps':" + Steps);
            var log = (JsonObject)batch.List("logs")[0];
            Check.Equal("transitions draws events output breaks", string.Join(" ", log.Select(list => list.Key)));
            var code = log.Select(list => ((JsonObject)log.List(list.Key).Single()).List("site"))
                .Select(site => File.ReadLines((string)site[0]).ElementAt((int)(long)site[1] - 1));
            Check.Has(string.Concat(code), "Transition(", "Dice.Next(", "Event(", "Print(", "Break(");
            var fields = ((JsonObject)log.List("events")[0]).Object("fields");
            Check.That((long)fields["Coins"] <= 6, "the fields as they were when reported");
        }

        public static void TheVisualLogIsMadeOnRequestAndCountsWhatItLeavesOut()
        {
            var game = Started(new Sketch());
            const string Run = "'run','milliseconds':9999,'steps':[{'ticks':2,'inputs':[{}]}],'gather':{'log':true";
            var logs = Ask(game, Run + ",'visual':true}").List("logs").Cast<JsonObject>()
                .Select(log => log.List("visual").Cast<JsonObject>().ToList()).ToList();
            Check.Equal("ai:True probes:here probes: tiles: ai:",
                string.Join(" ", logs[0].Select(entry => $"{entry["category"]}:{entry["text"]}")));
            const string Shapes = "[null,{'point':[0.5,'NaN']},{'ray':[[0.5,1.5],[2.5,3.5]]},"
                + "{'box':[[0.5,1.5],[2.5,4.5]]},{'circle':[[0.5,1.5],2.5]}]";
            Check.Json(Shapes, logs[0].Select(entry => entry["shape"]));
            var site = logs[0][2].List("site");
            Check.Has(File.ReadLines((string)site[0]).ElementAt((int)(long)site[1] - 1), "VisualLog.Ray(");
            Check.Equal(2001, logs[1].Count);
            Check.Has((string)logs[1][2000]["text"], "7 more left out");
            Check.Json("[{},{}]", Ask(game, Run + "}").List("logs"));
        }

        public static void WhyGivesTheLastChangeWithItsLogAndWhatIsMissing()
        {
            using (var box = new Sandbox())
            {
                box.Play(0, "3 walk=1\n4");
                var printed = box.Debugger(0, "why", "run.ticks", "X", "--tick", "6", "--json");
                var why = (JsonObject)JsonReader.Parse(printed);
                Check.Has((string)why.List("missing").Single(), "cannot watch");
                Check.Has(JsonWriter.Plain(why["log"]), "stands here", "Games.cs");
                Check.Equal(3L, why["tick"]);
            }
        }

        public static void EditsApplyToTheRunningGame()
        {
            var game = Started(new Walk());
            Ask(game, "'edit','change':{'level':{'json':{'Start':10}}}");
            Ask(game, "'edit','change':{'tuning':{'json':{'Speed':3}}}");
            Ask(game, "'edit','change':{'state':{'path':'Coins','value':{'json':4}}}");
            Ask(game, "'run','steps':[{'ticks':1,'inputs':[{'axes':{'walk':1}}]}]");
            Check.Json("{'X':13.0,'Coins':4,'Gait':'Walking'}", Ask(game, "'view'"));
            Check.Equal("unsupported", game.Answer(new JsonObject { { "request", "keepsake" } }));
        }

        public static void AnImageIsSentOnceAndAPictureEveryTime()
        {
            Responder sprites = Started(new Walk()), picture = Started(new RawGame());
            var counts = new[] { sprites, sprites, picture, picture }
                .Select(game => Ask(game, "'draw'").Object("images").Count);
            Check.Json("[1,0,1,1]", counts);
        }

        public static void MistakesInASpecNameTheFix()
        {
            var spec = new GameSpec("typos").Button("jump").Axis("steer");
            Check.Throws<ArgumentException>(() => spec.Button("fire", "Spcae"), "`Spcae`", "Did you mean `Space`?");
            Check.Throws<ArgumentException>(() => spec.Button("jump"), "declared twice");
            Check.Throws<ArgumentException>(() => spec.Keys(1, "steer", "A"), "-steer");
            var input = new TickInput(new JsonObject(), spec);
            Check.Throws<ArgumentException>(() => input.Held("Jump"), "Did you mean `jump`?");
            Check.Throws<InvalidOperationException>(() => input.Key("A"), "RawInput()");
        }

        public static void WithoutTheDebuggerItSaysHowToStart()
        {
            using (var box = new Sandbox())
            {
                var result = Sandbox.Finish(box.StartChild("walk"));
                Check.Equal(2, result.Status);
                Check.Has(result.Text, "tickscope --project");
            }
        }

        public static void LevelsPresetsAndDrawingReachTheDebugger()
        {
            using (var box = new Sandbox())
            {
                box.Write("level.json", "{\"Start\": 0.25}");
                box.Play(0, "3 walk=1", "--level", "level.json", "--preset", "fast");
                Check.Has(box.Debugger(0, "trace", "run.ticks", "X", "Gait"), "3,6.25,Walking");
                Check.Lacks(box.Debugger(0, "render", "run.ticks", "-o", "scene.png"), "warning");
                box.Write("level.json", "{\"Start\": []}");
                Check.Has(box.Play(1, "1", "--level", "level.json"), "`level.Start` needs a number");
            }
        }

        public static void AnAwkwardStatePassesTheDeepCheck()
        {
            using (var box = new Sandbox("zoo"))
            {
                box.Play(0, "40");
                Check.Has(box.Debugger(0, "verify", "--deep", "run.ticks"), "ok");
                const string Condition = "Animals[1].Friend.Age == 30 && Animals[0].class == 'Lion'";
                Check.Has(box.Debugger(0, "find", "run.ticks", Condition), "tick 30\n");
                Check.Has(box.Debugger(0, "find", "run.ticks", "Tiles['(Item1: 1, Item2: 2)'] == 3"), "tick");
            }
        }

        public static void AReplayOnlyGameMayUseStaticsAndClosures()
        {
            using (var box = new Sandbox("statics"))
            {
                box.Play(0, "10");
                Check.Has(box.Debugger(0, "verify", "--deep", "run.ticks"), "ok");
                Check.Has(box.Debugger(0, "find", "run.ticks", "Total == 55"), "tick 10\n");
            }
        }

        public static void ATangledStateIsSearchedByItsViews()
        {
            using (var box = new Sandbox("maze"))
            {
                box.Play(0, "5");
                const string Condition = "Cells[8].Visits == 4 && Cells[1].Near[0] == '→ Cells[0]'";
                var found = box.Debugger(0, "find", "run.ticks", Condition);
                Check.Has(found, "tick 4\n", "Override View");
            }
        }

        public static void AnExceptionIsAFaultAtItsTickAndLine()
        {
            using (var box = new Sandbox())
            {
                box.Play(1, "5\n1 throw");
                var verdict = box.Debugger(1, "verify", "run.ticks");
                Check.Has(verdict, "reproduces", "tick 6", "Games.cs:", "InvalidOperationException: it fell over");
            }
        }

        public static void AStackHasOnlyTheGamesFramesAndNoAbsolutePath()
        {
            var batch = Ask(Started(new Walk()), "'run','steps':[{'ticks':1,'inputs':[{'buttons':['throw']}]}]");
            var fault = batch.Object("fault");
            Check.Equal($"at Walk.Step ({fault["location"]})", fault["stack"]);
            Check.That(!Path.IsPathRooted((string)fault["location"]), "a relative path");
        }

        public static void AHardCrashIsAFaultAtItsTick()
        {
            using (var box = new Sandbox()) Check.Has(box.Play(1, "7\n1 die\n5"), "tick 8");
        }

        private static Responder Started(IRules rules)
        {
            var game = new Responder(rules);
            Ask(game, "'create'," + Setup);
            return game;
        }

        private static JsonObject Ask(Responder game, string request)
        {
            var parsed = (JsonObject)Check.Parse("{'request':" + request + "}");
            var reply = JsonWriter.Tagged(game.Answer(parsed));
            Check.Has(reply, "{\"ok\":");
            return ((JsonObject)JsonReader.Parse(reply)).Object("ok");
        }
    }
}
