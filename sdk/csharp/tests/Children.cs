using System;
using System.Threading;
using Tickscope;

namespace SdkTests
{
    /// <summary>What the tests run in other processes.</summary>
    internal static class Children
    {
        public static int Run(string name)
        {
            switch (name)
            {
                case "walk":
                    return DebugServer.Serve(new Walk());
                case "zoo":
                    return DebugServer.Serve(new ZooGame());
                case "statics":
                    return DebugServer.Serve(new StaticsGame());
                case "maze":
                    return DebugServer.Serve(new MazeGame());
                case "raw":
                    return DebugServer.Serve(new RawGame());
                default:
                    return PlayWithoutDisposing(name);
            }
        }

        private static int PlayWithoutDisposing(string ending)
        {
            var recorder = new Recorder<Walker>(new Walk());
            for (var tick = 0; tick < 10; tick++) recorder.Step();
            if (ending == "unhandled") throw new InvalidOperationException("the renderer broke");
            if (ending == "interrupted")
            {
                Console.WriteLine("waiting");
                Thread.Sleep(TimeSpan.FromSeconds(20));
            }
            if (ending == "killed")
            {
                recorder.Input.SetButton("die", true);
                recorder.Step();
            }
            return 0;
        }
    }
}
