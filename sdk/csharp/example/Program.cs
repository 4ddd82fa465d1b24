using System;
using Tickscope;

namespace RaidersGame
{
    public static class Program
    {
        public static int Main()
        {
            // Without a terminal there is nothing to play in, and Serve says how to start the debugger.
            if (DebugServer.IsRequested || Console.IsInputRedirected) return DebugServer.Serve(new Raiders());
            Terminal.Play();
            return 0;
        }
    }
}
