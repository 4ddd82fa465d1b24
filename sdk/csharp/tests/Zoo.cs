using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using Tickscope;

namespace SdkTests
{
    /// <summary>A state with each kind of value that the SDK claims to cope with.</summary>
    internal sealed class Zoo
    {
        public List<Animal> Animals = new List<Animal>();
        public Dictionary<int, Animal> Cages = new Dictionary<int, Animal>();
        public HashSet<string> Tags = new HashSet<string>(StringComparer.OrdinalIgnoreCase) { "b", "a" };
        public Dictionary<(int, int), int> Tiles = new Dictionary<(int, int), int> { { (1, 2), 3 } };
        public IReadOnlyList<double> Reals = new[] { 1, -0.0, double.NaN, double.NegativeInfinity, 5e-324 };
        public Spot[,] Grid = new Spot[2, 3];
        public int[,] NoRows = new int[0, 4];
        public Queue<char> Line = new Queue<char>("ab\uD800");
        public Stack<byte> Pile = new Stack<byte>(new byte[] { 1, 2, 3 });
        public LinkedList<Gait?> Gaits = new LinkedList<Gait?>(new Gait?[] { null, Gait.Walking });
        public SortedSet<int> Ranks = new SortedSet<int>(new Descending()) { 1, 3, 2 };
        public Tuple<decimal, decimal> Money = Tuple.Create(1.5m, 0.1234567890123456789012345678m);
        public ulong Serial = ulong.MaxValue;
        public BigInteger Huge = BigInteger.Pow(-7, 91);
        public TimeSpan Span = TimeSpan.FromTicks(166667);
        public Random Dice = Scope.Rng("zoo");
        public object Anything = 5;
        public string Order = "";

        public static Zoo Full()
        {
            var zoo = new Zoo();
            var lion = new Lion(zoo) { Diet = Diet.Meat, Mane = 0.1f };
            zoo.Animals.Add(lion);
            zoo.Animals.Add(new Animal(zoo) { Friend = lion });
            zoo.Grid[1, 2] = new Spot { Height = 9 };
            return zoo;
        }
    }

    internal class Animal
    {
        public int Age;
        public Diet Diet;
        public Animal Friend;

        private readonly Zoo home;

        public Animal(Zoo home) => this.home = home;

        public Zoo Home => home;
    }

    internal sealed class Lion : Animal
    {
        public Lion(Zoo home) : base(home) { }

        public float Mane { get; set; }
    }

    internal sealed class Diet
    {
        public static readonly Diet Meat = new Diet();
    }

    internal struct Spot
    {
        public short Height;
    }

    internal sealed class Descending : IComparer<int>
    {
        public int Compare(int first, int second) => second.CompareTo(first);
    }

    internal sealed class Usual<T> : IComparer<T> where T : IComparable<T>
    {
        public int Compare(T first, T second) => first.CompareTo(second);
    }

    internal sealed class Cell
    {
        public int Visits;
        public List<Cell> Near = new List<Cell>();

        /// <summary>Each cell knows its four neighbours.</summary>
        public static List<Cell> Grid(int side)
        {
            var cells = Enumerable.Range(0, side * side).Select(_ => new Cell()).ToList();
            for (var index = 0; index < cells.Count; index++)
            {
                if (index % side > 0) cells[index].Join(cells[index - 1]);
                if (index >= side) cells[index].Join(cells[index - side]);
            }
            return cells;
        }

        public static Cell Chain(int length)
        {
            var head = new Cell();
            for (var count = 1; count < length; count++) head = new Cell { Visits = count, Near = { head } };
            return head;
        }

        private void Join(Cell other)
        {
            Near.Add(other);
            other.Near.Add(this);
        }
    }
}
