using System;
using System.Collections.Generic;
using System.Linq;
using Tickscope;
using Tickscope.Internal;

namespace SdkTests
{
    internal static class RandomTests
    {
        public static void StreamsBeginAsTheProtocolSays()
        {
            Func<string, ulong, long> first = (name, seed) =>
                new Generator(null, Generator.FirstValue(name, seed)).Next();
            Check.Equal(484820555, first("ore", 1));
            Check.Equal(1173046258, first("loot", 1));
            Check.Equal(1777105933, first("loot table", ulong.MaxValue));
            Check.Equal(769486799, first("a stream with a long name", 7));
        }

        // The values are from the xxHash library.
        public static void TheHashIsRightForTheShortestAndLongestNames()
        {
            Check.Equal(10464923555624353464UL, Xxh3.Hash(Array.Empty<byte>(), 7));
            var longest = Enumerable.Range(0, 128).Select(index => (byte)index).ToArray();
            Check.Equal(1002074547319699459UL, Xxh3.Hash(longest, 7));
            Check.Throws<ArgumentException>(() => Scope.Rng(new string('ü', 65)), "128 bytes");
        }

        public static void AStreamKeepsToTheRangesOfSystemRandom() => InAGame(() =>
        {
            var stream = Scope.Rng("ranges");
            Check.Equal("[-2,-1,0]", Seen(() => stream.Next(-2, 1)));
            Check.Equal("[0,1]", Seen(() => stream.Next(2)));
            Check.Equal("[5]", Seen(() => stream.Next(5, 5)));
            Check.Equal("[0,1,2]", Seen(() => (int)(stream.NextDouble() * 3)));
            Check.Equal("[1,2,3]", Seen(() => stream.Int(1, 3)));
            Check.Equal("[-1,1]", Seen(() => Math.Sign(stream.Int(long.MinValue, long.MaxValue))));
            Check.Equal("[1,3]", Seen(() => stream.Weighted(new List<double> { 0, 1, -4, 1, 0 })));
            var bytes = new byte[4000];
            stream.NextBytes(bytes.AsSpan());
            Check.Equal(256, bytes.Distinct().Count());
        });

        public static void AShuffleReachesEveryOrder()
        {
            Func<int> deal = () =>
            {
                var digits = new List<int> { 1, 2, 3 };
                Scope.Rng("cards").Shuffle(digits);
                return digits.Aggregate((number, digit) => 10 * number + digit);
            };
            InAGame(() => Check.Equal("[123,132,213,231,312,321]", Seen(deal)));
        }

        public static void MisuseIsExplained()
        {
            Check.Throws<InvalidOperationException>(() => Scope.Rng("early").Float(), "`early`", "Create or Step");
            InAGame(() => Check.Throws<ArgumentException>(() => Scope.Rng("a").Int(2, 1), "no integer"));
            InAGame(() => Check.Throws<ArgumentException>(() => Scope.Rng("a").Weighted(new double[2]), "positive"));
        }

        private static string Seen(Func<int> draw) =>
            JsonWriter.Plain(new SortedSet<int>(Enumerable.Range(0, 200).Select(_ => draw())));

        private static void InAGame(Action code) => new Run(new Definition(new Host { Code = code }), 1, 1).Create();

        private sealed class Host : Simulation<object>
        {
            public Action Code;

            protected override GameSpec Describe() => new GameSpec("host");

            protected override object Create()
            {
                Code();
                return this;
            }

            protected override void Step(object state, IReadOnlyList<TickInput> inputs) => Code();
        }
    }
}
