using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using Tickscope;

namespace SdkTests
{
    internal enum Gait { Standing, Walking }

    internal sealed class Walker
    {
        public double X;
        public int Coins;

        public Gait Gait { get; set; }
    }

    internal sealed class WalkTuning
    {
        public float Speed { get; set; } = 0.5f;
    }

    internal sealed class WalkLevel
    {
        public double Start { get; set; } = 1;
    }

    /// <summary>Writes one of each shape, and on its second tick too many.</summary>
    internal sealed class Sketch : Simulation<Walker>
    {
        protected override GameSpec Describe() => new GameSpec("sketch");

        protected override Walker Create() => new Walker();

        protected override void Step(Walker walker, IReadOnlyList<TickInput> inputs)
        {
            VisualLog.Text("ai", $"{VisualLog.IsEnabled}");
            VisualLog.Point("probes", 0.5, double.NaN, "here");
            VisualLog.Ray("probes", 0.5, 1.5, 2.5, 3.5);
            VisualLog.Box("tiles", 0.5, 1.5, 2, 3);
            VisualLog.Circle("ai", 0.5, 1.5, 2.5);
            for (var count = 0; Scope.Tick == 2 && count < 2002; count++) VisualLog.Point("many", 0, 0);
        }
    }

    /// <summary>Reports one of each kind, and crashes on request.</summary>
    internal sealed class Walk : Simulation<Walker, WalkTuning, WalkLevel>
    {
        private static readonly Random Dice = Scope.Rng("dice");

        /// <summary>Stands for a change to the game's code.</summary>
        public double Drift { get; set; }

        protected override GameSpec Describe() => new GameSpec("walk")
            .Button("roll", "Spacebar").Button("throw").Button("die")
            .Axis("walk", "LeftArrow", "RightArrow")
            .Preset("fast", new WalkTuning { Speed = 2 });

        protected override Walker Create() => new Walker { X = Level.Start };

        protected override void Step(Walker walker, IReadOnlyList<TickInput> inputs)
        {
            var input = inputs[0];
            walker.X += input.Axis("walk") * Tuning.Speed + Drift;
            var gait = input.Axis("walk") == 0 ? Gait.Standing : Gait.Walking;
            walker.Gait = Scope.Transition(walker.Gait, gait, "the stick");
            if (input.Held("throw")) throw new InvalidOperationException("it fell over");
            if (input.Held("die"))
            {
                Process.GetCurrentProcess().Kill();
                System.Threading.Thread.Sleep(TimeSpan.FromSeconds(5));
            }
            VisualLog.Point("feet", walker.X, 0, "stands here");
            if (!input.Held("roll")) return;
            walker.Coins += Dice.Next(1, 7);
            Scope.Event("rolled", walker);
            Scope.Print("a roll");
            Scope.Break("lucky");
            walker.Coins += 100;
        }

        protected override void LevelChanged(Walker walker) => walker.X = Level.Start;

        protected override void Draw(Walker walker, Painter painter)
        {
            var sprite = new Pixels(1, 1, new byte[] { 255, 0, 0, 255 });
            painter.Image(walker.X, 0, 1, 1, sprite, (0, 0, 1, 1), angle: 1, flipX: true, tint: Rgba.Hex(0xFFFFFF));
            painter.Mesh(0x00FF00, sprite, (0, 0, 0, 0), (1, 0, 1, 0), (0, 1, 0, 1));
            painter.Circle(double.NaN, 0, 1, 0xFFFFFF);
            painter.Marker(walker.X, 1, "here");
            painter.Place("yard", "Coins");
            painter.Status("walking");
        }
    }

    /// <summary>Keeps changing a state that has every awkward thing.</summary>
    internal sealed class ZooGame : Simulation<Zoo>
    {
        protected override GameSpec Describe() => new GameSpec("zoo").Constants(Diet.Meat);

        protected override Zoo Create() => Zoo.Full();

        protected override void Step(Zoo zoo, IReadOnlyList<TickInput> inputs)
        {
            var key = zoo.Dice.Next(12);
            if (!zoo.Cages.Remove(key)) zoo.Cages[key] = zoo.Animals[key % 2];
            if (!zoo.Tags.Remove($"tag {key}")) zoo.Tags.Add($"tag {key}");
            zoo.Order = string.Join(" ", zoo.Cages.Keys) + string.Concat(zoo.Tags);
            zoo.Tiles[(key % 2, 2)] = key;
            zoo.Animals[0].Age += zoo.Animals[0].Diet == Diet.Meat ? 1 : 100;
            zoo.Anything = key % 3 == 0 ? (object)key : key / 4f;
        }
    }

    /// <summary>Keeps its state where no save can reach.</summary>
    internal sealed class StaticsGame : Simulation<Func<int>>
    {
        private static int total;

        protected override GameSpec Describe() => new GameSpec("statics").TurnBased().ReplayOnly();

        protected override Func<int> Create()
        {
            var count = 0;
            return () => ++count;
        }

        protected override void Step(Func<int> next, IReadOnlyList<TickInput> inputs) => total += next();

        protected override object View(Func<int> next) => new { Total = total };
    }

    internal sealed class MazeGame : Simulation<List<Cell>>
    {
        protected override GameSpec Describe() => new GameSpec("maze");

        protected override List<Cell> Create() => Cell.Grid(7);

        protected override void Step(List<Cell> cells, IReadOnlyList<TickInput> inputs) => cells[8].Visits++;

        protected override object View(List<Cell> cells) => new { Cells = cells };
    }

    /// <summary>Keeps what two players' raw input was, and draws its own picture.</summary>
    internal sealed class RawGame : Simulation<List<object>>
    {
        protected override GameSpec Describe() =>
            new GameSpec("raw").RawInput().Pointer().Picture().ReplayOnly()
                .Players(1, 2).Button("go").Keys(1, "go", "G");

        protected override List<object> Create() => new List<object>();

        protected override void Step(List<object> seen, IReadOnlyList<TickInput> inputs)
        {
            var input = inputs[0];
            var isGoing = inputs[inputs.Count - 1].Held("go");
            var hasW = input.Key("w");
            seen.Add(new { input.Pointer, input.Motion, input.Wheel, input.Text, input.DeltaTime, hasW, isGoing });
        }

        protected override object View(List<object> seen) => new { Seen = seen };

        protected override void Draw(List<object> seen, Painter painter) =>
            painter.Picture(new Pixels(4, 2, Enumerable.Repeat((byte)(255 - seen.Count), 32).ToArray()));
    }
}
