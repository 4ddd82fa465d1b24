using System;
using System.Collections.Generic;
using Tickscope;

namespace RaidersGame
{
    /// <summary>The rules: shoot down every wave of raiders before they land or take your last life.</summary>
    public sealed class Raiders : Simulation<World, Tuning, Level>
    {
        public const int TicksPerSecond = 30;

        private static readonly RandomStream Tactics = Scope.Rng("tactics");
        private static readonly RandomStream Loot = Scope.Rng("loot");
        private static readonly double[] PrizeWeights = { 5, 3, 1 };

        protected override GameSpec Describe() => new GameSpec("raiders")
            .TicksPerSecond(TicksPerSecond)
            .Button("left", "Left", "A")
            .Button("right", "Right", "D")
            .Button("fire", "Space")
            .IdFields(nameof(Body.Id))
            .Tunable(nameof(Tuning.ShipSpeed), 0.2, 2)
            .Tunable(nameof(Tuning.RaiderSpeed), 0.2, 1.5)
            .Tunable(nameof(Tuning.DiveChance), 0, 0.2, "How likely it is, on each tick, that a raider dives")
            .Preset("hard", new Tuning { RaiderSpeed = 0.8, DiveChance = 0.08 });

        protected override World Create()
        {
            var world = new World();
            SendWave(world);
            return world;
        }

        protected override void Step(World world, IReadOnlyList<TickInput> inputs)
        {
            world.Age++;
            if (world.Phase != Phase.Playing)
            {
                if (world.Age > TicksPerSecond && inputs[0].Held("fire")) Restart(world);
                return;
            }
            Fly(world, inputs[0]);
            MoveRaiders(world);
            MoveShots(world);
            MoveBombs(world);
            MoveGifts(world);

            if (world.Lives == 0) Begin(world, Phase.Lost, "no lives are left");
            else if (FormationTop(world) > world.Ship.Y - 4 * Level.Rows) Begin(world, Phase.Lost, "they landed");
            else if (world.Raiders.Count == 0 && world.Wave < Level.Waves) SendWave(world);
            else if (world.Raiders.Count == 0) Begin(world, Phase.Won, "the last wave is down");
        }

        protected override void Draw(World world, Painter painter) => Art.Draw(world, painter);

        private static double FormationTop(World world) => 5 + world.Age / 90.0;

        private static void Begin(World world, Phase phase, string reason)
        {
            Scope.Transition(ref world.Phase, phase, reason);
            world.Age = 0;
        }

        private void Restart(World world)
        {
            Begin(world, Phase.Playing, "fire was pressed");
            world.Score = world.Wave = 0;
            world.Lives = 3;
            world.Raiders.Clear();
            world.Bombs.Clear();
            SendWave(world);
        }

        private void SendWave(World world)
        {
            world.Wave++;
            world.Age = 0;
            for (var row = 0; row < Level.Rows; row++)
            {
                for (var column = 0; column < Level.Columns; column++)
                {
                    var x = Tactics.Between(0, World.Width);
                    var y = -2 - 3 * row;
                    world.Raiders.Add(new Raider { Id = ++world.NextId, X = x, Y = y, Row = row, Column = column });
                }
            }
            Scope.Event("wave", new { Number = world.Wave });
        }

        private void Fly(World world, TickInput input)
        {
            var ship = world.Ship;
            var direction = (input.Held("right") ? 1 : 0) - (input.Held("left") ? 1 : 0);
            ship.X = Math.Clamp(ship.X + direction * Tuning.ShipSpeed, 2, World.Width - 2);
            ship.Reload = Math.Max(0, ship.Reload - 1);
            ship.Shield = Math.Max(0, ship.Shield - 1);
            ship.TwinGun = Math.Max(0, ship.TwinGun - 1);
            if (!input.Held("fire") || ship.Reload > 0) return;

            ship.Reload = Tuning.ReloadTicks;
            var spread = ship.TwinGun > 0 ? 1.5 : 0;
            world.Shots.Add(new Body { Id = ++world.NextId, X = ship.X - spread, Y = ship.Y });
            if (spread > 0) world.Shots.Add(new Body { Id = ++world.NextId, X = ship.X + spread, Y = ship.Y });
        }

        private void MoveRaiders(World world)
        {
            if (world.Raiders.Count > 0 && Tactics.Chance(Tuning.DiveChance * world.Wave))
            {
                var chosen = Tactics.Pick(world.Raiders);
                if (chosen.Mode == RaiderMode.InFormation)
                {
                    Scope.Transition(ref chosen.Mode, RaiderMode.Diving, "it was picked");
                }
            }
            // The formation sways from side to side, and creeps down.
            var top = FormationTop(world);
            var middle = World.Width / 2.0 + (Math.Abs(world.Age % 160 - 80) - 40) / 4.0;
            foreach (var raider in world.Raiders)
            {
                if (raider.Mode == RaiderMode.Diving) Dive(world, raider);
                else KeepPlace(raider, middle + 5 * (raider.Column - (Level.Columns - 1) / 2.0), top + 4 * raider.Row);
            }
        }

        private void KeepPlace(Raider raider, double x, double y)
        {
            var speed = Tuning.RaiderSpeed;
            var isThere = Math.Abs(x - raider.X) <= speed && Math.Abs(y - raider.Y) <= speed;
            raider.X += Math.Clamp(x - raider.X, -speed, speed);
            raider.Y += Math.Clamp(y - raider.Y, -speed, speed);
            if (isThere) Scope.Transition(ref raider.Mode, RaiderMode.InFormation, "it reached its place");
        }

        private void Dive(World world, Raider raider)
        {
            var speed = Tuning.RaiderSpeed;
            VisualLog.Ray("targets", raider.X, raider.Y, world.Ship.X, world.Ship.Y, "dives at the ship");
            raider.X += Math.Clamp(world.Ship.X - raider.X, -speed / 2, speed / 2);
            raider.Y += speed;
            if (Tactics.Chance(Tuning.BombChance))
            {
                world.Bombs.Add(new Body { Id = ++world.NextId, X = raider.X, Y = raider.Y });
            }
            if (raider.Touches(world.Ship)) Hurt(world, "raider");
            if (!raider.IsOutside) return;

            raider.Y = -2;
            Scope.Transition(ref raider.Mode, RaiderMode.Arriving, "it flew past");
        }

        private void MoveShots(World world)
        {
            for (var index = world.Shots.Count - 1; index >= 0; index--)
            {
                var shot = world.Shots[index];
                shot.Y -= Tuning.ShotSpeed;
                VisualLog.Box("probes", shot.X - Body.Reach, shot.Y - Body.Reach, 2 * Body.Reach, 2 * Body.Reach);
                var victim = world.Raiders.Find(shot.Touches);
                if (victim != null) ShootDown(world, victim);
                if (victim != null || shot.IsOutside) world.Shots.RemoveAt(index);
            }
        }

        private void ShootDown(World world, Raider raider)
        {
            world.Raiders.Remove(raider);
            world.Score += raider.Mode == RaiderMode.Diving ? 50 : 10;
            Scope.Event("shot_down", new { raider.Id, raider.Mode });
            if (!Loot.Chance(Tuning.GiftChance)) return;

            var prize = (Prize)Loot.Weighted(PrizeWeights);
            world.Gifts.Add(new Gift { Id = ++world.NextId, X = raider.X, Y = raider.Y, Prize = prize });
        }

        private void MoveBombs(World world)
        {
            foreach (var bomb in world.Bombs)
            {
                bomb.Y += Tuning.RaiderSpeed * 1.5;
                if (bomb.Touches(world.Ship)) Hurt(world, "bomb");
            }
            world.Bombs.RemoveAll(bomb => bomb.IsOutside);
        }

        private static void MoveGifts(World world)
        {
            for (var index = world.Gifts.Count - 1; index >= 0; index--)
            {
                var gift = world.Gifts[index];
                gift.Y += 0.4;
                var isCaught = gift.Touches(world.Ship);
                if (isCaught) Award(world, gift.Prize);
                if (isCaught || gift.IsOutside) world.Gifts.RemoveAt(index);
            }
        }

        private static void Award(World world, Prize prize)
        {
            if (prize == Prize.Points) world.Score += 200;
            else if (prize == Prize.TwinGun) world.Ship.TwinGun = 10 * TicksPerSecond;
            else world.Lives++;
            Scope.Event("caught", new { Prize = prize });
        }

        private static void Hurt(World world, string cause)
        {
            if (VisualLog.IsEnabled) VisualLog.Text("probes", $"a {cause} hits; the shield is {world.Ship.Shield}");
            if (world.Ship.Shield > 0) return;
            world.Lives--;
            world.Ship.Shield = 2 * TicksPerSecond;
            Scope.Event("hurt", new { By = cause, world.Lives });
        }
    }
}
