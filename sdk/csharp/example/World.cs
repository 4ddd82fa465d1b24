using System;
using System.Collections.Generic;

namespace RaidersGame
{
    public enum Phase { Playing, Won, Lost }

    public enum RaiderMode { Arriving, InFormation, Diving }

    public enum Prize { Points, TwinGun, Life }

    /// <summary>All that changes during play. Conditions use these names, as in <c>Ship.X > 10</c>.</summary>
    public sealed class World
    {
        public const int Width = 80, Height = 44;

        public Phase Phase;
        public int Score;
        public int Wave;
        public int Lives = 3;
        public Ship Ship = new Ship { X = Width / 2.0, Y = Height - 3 };
        public List<Raider> Raiders = new List<Raider>();
        public List<Body> Shots = new List<Body>();
        public List<Body> Bombs = new List<Body>();
        public List<Gift> Gifts = new List<Gift>();

        /// <summary>Ticks since the phase or the wave began.</summary>
        public int Age;

        public int NextId;
    }

    public class Body
    {
        public const double Reach = 2;

        public int Id;
        public double X, Y;

        public bool IsOutside => Y < 0 || Y > World.Height;

        public bool Touches(Body other) => Math.Abs(X - other.X) < Reach && Math.Abs(Y - other.Y) < Reach;
    }

    public sealed class Ship : Body
    {
        /// <summary>Each is the ticks that are left of it.</summary>
        public int Reload, Shield, TwinGun;
    }

    public sealed class Raider : Body
    {
        public RaiderMode Mode;
        public int Row, Column;
    }

    public sealed class Gift : Body
    {
        public Prize Prize;
    }

    /// <summary>Speeds are for a tick.</summary>
    public sealed class Tuning
    {
        public double ShipSpeed = 0.9;
        public double ShotSpeed = 1.5;
        public int ReloadTicks = 7;
        public double RaiderSpeed = 0.55;
        public double DiveChance = 0.03;
        public double BombChance = 0.04;
        public double GiftChance = 0.12;
    }

    public sealed class Level
    {
        public int Rows = 4;
        public int Columns = 10;
        public int Waves = 3;
    }
}
