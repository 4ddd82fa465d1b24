// This is C# 7, which cannot say what may be null.
#pragma warning disable CS8600, CS8601, CS8602, CS8603, CS8604, CS8605, CS8618, CS8622, CS8625, CS8769

namespace Tickscope
{
    using System;
    using System.IO;
    using System.Net.Sockets;
    using System.Text;
    using Tickscope.Internal;

    /// <summary>Serves a game to the debugger that started this process.</summary>
    public static class DebugServer
    {
        private const string Variable = "TICKSCOPE_CONNECT";

        /// <summary>Whether the debugger started this process, for a program that otherwise plays the game.</summary>
        public static bool IsRequested => !string.IsNullOrEmpty(Environment.GetEnvironmentVariable(Variable));

        /// <summary>
        /// Answers the debugger until it leaves. The result is the exit status for <c>Main</c> to return.
        /// </summary>
        public static int Serve<TState>(Simulation<TState> game) where TState : class
        {
            if (!IsRequested)
            {
                return Fail("This program serves its game to Tickscope. Name it under `run` in a tickscope.ron, "
                    + "and start it with `tickscope --project FOLDER`.");
            }
            var address = Environment.GetEnvironmentVariable(Variable).Split(':', 2);
            if (address.Length < 2 || !ushort.TryParse(address[0], out var port))
            {
                return Fail($"{Variable} must be PORT:TOKEN.");
            }

            Sources.Anchor();
            // The debugger reads UTF-8 whatever the locale, and needs each tick's output before the reply.
            var output = new StreamWriter(Console.OpenStandardOutput(), new UTF8Encoding(false)) { AutoFlush = true };
            Console.SetOut(output);
            using (var connection = new Connection())
            {
                try
                {
                    connection.Open(port, address[1]);
                    var responder = new Responder(game);
                    while (true) connection.Send(responder.Answer(connection.Receive()));
                }
                catch (SocketException error)
                {
                    return Fail($"Tickscope does not answer on port {port}: {error.Message}");
                }
                catch (IOException)
                {
                    // The debugger has closed the connection.
                    return 0;
                }
            }
        }

        private static int Fail(string message)
        {
            Console.Error.WriteLine(message);
            return 2;
        }
    }
}
