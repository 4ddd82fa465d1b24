// A port of tests/games/conformance.rs. Its fields have that game's names, because the two views must be equal.
using System;
using System.Collections.Generic;
using Tickscope;

namespace Conformance
{
    internal enum Mode { Idle, Walk, Dig }

    internal sealed class Mine
    {
        public Miner miner;
        public List<Spark> sparks = new List<Spark>();
        public long next_id = 1;
        public SortedDictionary<string, long> stock = new SortedDictionary<string, long>(StringComparer.Ordinal);
        public HashSet<int> rolls = new HashSet<int>();
        public ulong serial = 1UL << 63;
        public double luck = double.NaN;
        public string last_find;
    }

    internal struct Miner
    {
        public double x;
        public double y;
        public Mode mode;
    }

    internal sealed class Spark
    {
        public long id;
        public double x;
        public int life;
    }

    internal sealed class Level
    {
        public int width = 40;
    }

    internal sealed class Tuning
    {
        public double speed = 0.5;
        public double find_chance = 0.25;
    }

    internal sealed class Mining : Simulation<Mine, Tuning, Level>
    {
        private static readonly string[] Ores = { "coal", "iron ore", "gold" };
        private static readonly double[] OreWeights = { 5, 2, 1 };

        private static int Main() => DebugServer.Serve(new Mining());

        protected override GameSpec Describe() => new GameSpec("conformance")
            .Button("dig", "Space")
            .Button("blast", "B")
            .Axis("walk", "Left", "Right")
            .Unexplored("blast")
            .Tunable("speed", 0, 2);

        protected override Mine Create() =>
            new Mine { miner = new Miner { x = Scope.Rng("start").Between(1, 9), y = 0.5 } };

        protected override void Step(Mine mine, IReadOnlyList<TickInput> inputs)
        {
            var input = inputs[0];
            if (input.Held("blast") && mine.sparks.Count > 0) throw new InvalidOperationException("the roof came down");
            foreach (var spark in mine.sparks) spark.life--;
            mine.sparks.RemoveAll(spark => spark.life <= 0);
            if (input.Held("dig"))
            {
                Scope.Transition(ref mine.miner.mode, Mode.Dig, "dig is held");
                Dig(mine);
            }
            else if (input.Axis("walk") != 0)
            {
                Scope.Transition(ref mine.miner.mode, Mode.Walk, "the stick moved");
                mine.miner.x = Math.Clamp(mine.miner.x + input.Axis("walk") * Tuning.speed, 0.5, Level.width - 0.5);
            }
            else
            {
                Scope.Transition(ref mine.miner.mode, Mode.Idle, "no input");
            }
        }

        protected override void Draw(Mine mine, Painter painter)
        {
            var miner = mine.miner;
            painter.Background(0x101820);
            painter.Camera(0, -5, Level.width, 10);
            painter.Rect(0, 1, Level.width, 4, 0x604020);
            using (painter.Entity("miner", miner.x, miner.y)) painter.Circle(miner.x, miner.y, 0.5, 0xF0C040);
            foreach (var spark in mine.sparks)
            {
                painter.Line(0xFF8020, 0.125, (spark.x, 1), (spark.x, 1 - spark.life / 4.0));
            }
            painter.Polygon(0x808890, (1, 1), (2, -1), (3, 1));
            painter.Text(Level.width / 2.0, -3, 2, miner.mode.ToString(), 0xFFFFFF);
        }

        private void Dig(Mine mine)
        {
            var x = mine.miner.x + Scope.Rng("sparks").Between(-1.5, 1.5);
            mine.sparks.Add(new Spark { id = mine.next_id++, x = x, life = Scope.Rng("sparks").Int(3, 9) });
            if (!Scope.Rng("a stream with a long name, and ü").Chance(Tuning.find_chance)) return;

            var ore = Ores[Scope.Rng("ore").Weighted(OreWeights)];
            mine.stock[ore] = mine.stock.GetValueOrDefault(ore) + 1;
            mine.rolls.Add(Scope.Rng("loot table").Int(1, 6));
            mine.serial += (ulong)Scope.Rng("serial").Int(0, 5000000000000);
            mine.luck = Scope.Rng("luck").Float();
            mine.last_find = ore;
            Scope.Event("found", new { ore, at = Scope.Tick, mine.luck });
            if (ore == "gold") Scope.Break("struck gold");
        }
    }
}
