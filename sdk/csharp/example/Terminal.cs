using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Threading;
using Tickscope;

namespace RaidersGame
{
    /// <summary>The game's own loop, which reads the keyboard, steps the recorder and prints the state.</summary>
    public sealed class Terminal
    {
        private const string Help = "Left, Right: fly   Down: stop   Space: fire on or off   F8: report   Q: quit";

        private readonly Recorder<World> recorder;
        private string message = Help;
        private bool isFiring;

        private Terminal(Recorder<World> recorder) => this.recorder = recorder;

        public static void Play()
        {
            using (var recorder = new Recorder<World>(new Raiders()))
            {
                Console.Clear();
                new Terminal(recorder).Loop();
            }
            Console.WriteLine("\nThe run is in replays/last-run.ticks.");
        }

        private void Loop()
        {
            var clock = Stopwatch.StartNew();
            while (ReadKeys())
            {
                recorder.Step();
                Print(recorder.State);
                var due = recorder.Tick * 1000 / Raiders.TicksPerSecond;
                Thread.Sleep((int)Math.Max(0, due - clock.ElapsedMilliseconds));
            }
        }

        /// <summary>
        /// False to quit. A terminal does not say when a key is let go, so each holds until the next.
        /// </summary>
        private bool ReadKeys()
        {
            while (Console.KeyAvailable)
            {
                var key = Console.ReadKey(intercept: true).Key;
                if (key == ConsoleKey.Q) return false;
                if (key == ConsoleKey.F8)
                {
                    message = $"Saved {recorder.Report() ?? "nothing"}";
                }
                else if (key == ConsoleKey.Spacebar)
                {
                    isFiring = !isFiring;
                    recorder.Input.SetButton("fire", isFiring);
                }
                else
                {
                    recorder.Input.SetButton("left", key == ConsoleKey.LeftArrow || key == ConsoleKey.A);
                    recorder.Input.SetButton("right", key == ConsoleKey.RightArrow || key == ConsoleKey.D);
                }
            }
            return true;
        }

        private void Print(World world)
        {
            // A character is about twice as tall as it is wide. The last column stays empty, so that no line wraps.
            var blank = new string(' ', World.Width - 1);
            var rows = Enumerable.Range(0, World.Height / 2).Select(_ => blank.ToCharArray()).ToList();
            foreach (var shot in world.Shots) Put(rows, shot.X, shot.Y, "|");
            foreach (var bomb in world.Bombs) Put(rows, bomb.X, bomb.Y, "*");
            foreach (var gift in world.Gifts) Put(rows, gift.X, gift.Y, $"[{Art.Letter(gift.Prize)}]");
            foreach (var raider in world.Raiders)
            {
                Put(rows, raider.X, raider.Y, raider.Mode == RaiderMode.Diving ? @"\V/" : "<o>");
            }
            Put(rows, world.Ship.X, world.Ship.Y, world.Ship.Shield > 0 ? "(A)" : @"/A\");
            Put(rows, World.Width / 2.0, 0, Art.Status(world));
            if (world.Phase != Phase.Playing) Put(rows, World.Width / 2.0, 27, Art.Banner(world));

            Console.SetCursorPosition(0, 0);
            Console.WriteLine(string.Join("\n", rows.Select(row => new string(row))));
            Console.Write(message.PadRight(blank.Length));
        }

        private static void Put(List<char[]> rows, double x, double y, string text)
        {
            var row = rows.ElementAtOrDefault((int)Math.Floor(y / 2));
            var start = (int)x - text.Length / 2;
            for (var index = 0; row != null && index < text.Length; index++)
            {
                if (start + index >= 0 && start + index < row.Length) row[start + index] = text[index];
            }
        }
    }
}
