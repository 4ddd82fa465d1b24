using Tickscope;

namespace RaidersGame
{
    /// <summary>The game as the debugger shows it.</summary>
    public static class Art
    {
        private const int Night = 0x0B1026, White = 0xF4F6FF, Cyan = 0x5FE3F0, Red = 0xFF5C6C, Gold = 0xFFD45C;

        private static readonly int[] RowColors = { 0xF078C8, 0xA98BFF, 0x6FA8FF, 0x6FE0A0 };

        public static string Status(World world) => $"Score {world.Score}   Wave {world.Wave}   Lives {world.Lives}";

        public static string Banner(World world) =>
            world.Phase == Phase.Won ? "You win! Fire to play again" : "Game over. Fire to play again";

        public static char Letter(Prize prize) => "$T+"[(int)prize];

        public static void Draw(World world, Painter painter)
        {
            painter.Background(Night);
            painter.Camera(0, 0, World.Width, World.Height);
            for (var star = 1; star <= 40; star++)
            {
                var y = (star * star * 7 + world.Age * (1 + star % 3) / 20.0) % World.Height;
                painter.Circle(star * 37 % World.Width, y, 0.12, Rgba.Hex(White, 130));
            }
            foreach (var shot in world.Shots) painter.Rect(shot.X - 0.2, shot.Y - 1, 0.4, 2, Cyan, radius: 0.2);
            foreach (var bomb in world.Bombs) painter.Circle(bomb.X, bomb.Y, 0.5, Red);
            foreach (var gift in world.Gifts) DrawGift(gift, painter);
            foreach (var raider in world.Raiders) DrawRaider(raider, painter);
            DrawShip(world.Ship, painter);
            painter.Text(World.Width / 2.0, 1.5, 1.8, Status(world), White);
            if (world.Phase != Phase.Playing) painter.Text(World.Width / 2.0, 27, 3.5, Banner(world), Gold);
        }

        private static void DrawGift(Gift gift, Painter painter)
        {
            using (painter.Entity($"Gifts[Id={gift.Id}]", gift.X, gift.Y))
            {
                painter.Circle(gift.X, gift.Y, 1.1, Gold);
                painter.Text(gift.X, gift.Y, 1.8, Letter(gift.Prize).ToString(), Night);
            }
        }

        private static void DrawRaider(Raider raider, Painter painter)
        {
            double x = raider.X, y = raider.Y;
            var color = raider.Mode == RaiderMode.Diving ? Red : RowColors[raider.Row % RowColors.Length];
            using (painter.Entity($"Raiders[Id={raider.Id}]", x, y))
            {
                painter.Polygon(color, (x - 1.9, y - 0.2), (x, y - 0.6), (x + 1.9, y - 0.2), (x, y + 1.3));
                painter.Circle(x, y - 0.3, 0.95, color);
                painter.Rect(x - 0.6, y - 0.5, 1.2, 0.4, Night, radius: 0.2);
                painter.HitBox(x - 1, y - 1, 2, 2);
            }
        }

        private static void DrawShip(Ship ship, Painter painter)
        {
            double x = ship.X, y = ship.Y;
            using (painter.Entity("Ship", x, y))
            {
                if (ship.Shield > 0) painter.Circle(x, y, 2.8, Rgba.Hex(Cyan, 60));
                painter.Polygon(Gold, (x - 0.6, y + 1.2), (x + 0.6, y + 1.2), (x, y + 2.5));
                painter.Polygon(White, (x, y - 2), (x + 1.9, y + 1.3), (x - 1.9, y + 1.3));
                painter.Circle(x, y + 0.1, 0.55, Cyan);
                painter.HitBox(x - 1, y - 1, 2, 2);
            }
        }
    }
}
