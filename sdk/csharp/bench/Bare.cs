using System;
using System.Globalization;
using Tickscope;

namespace RaidersGame
{
    /// <summary>Plays the example as benches/find-cost has the debugger do, with no serving and no recording.</summary>
    internal static class Bare
    {
        private static void Main(string[] arguments)
        {
            var ticks = int.Parse(arguments[0], CultureInfo.InvariantCulture);
            string[] buttons = { "fire", "left", "fire", "right" };
            using (var game = new Recorder<World>(new Raiders(), new RecorderOptions { Seed = 1, IsRecording = false }))
            {
                for (var turn = 0; game.Tick < ticks; turn++)
                {
                    var button = buttons[turn % buttons.Length];
                    game.Input.SetButton(button, true);
                    for (var tick = 0; tick < 30 && game.Tick < ticks; tick++) game.Step();
                    game.Input.SetButton(button, false);
                }
                Console.WriteLine(Art.Status(game.State));
            }
        }
    }
}
