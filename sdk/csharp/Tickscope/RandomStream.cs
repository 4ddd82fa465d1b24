// This is C# 7, which cannot say what may be null.
#pragma warning disable CS8600, CS8601, CS8602, CS8603, CS8604, CS8605, CS8618, CS8622, CS8625, CS8769

namespace Tickscope
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using System.Runtime.CompilerServices;
    using System.Text;
    using Tickscope.Internal;

    /// <summary>
    /// A named stream of random numbers, from <see cref="Scope.Rng"/>. It can stand in for any <see cref="Random"/>,
    /// in a static or in the state: it holds only its name, and draws from whichever run is being played.
    /// </summary>
    public sealed class RandomStream : Random
    {
        private Generator lastUsed;

        internal RandomStream(string name) : base(0)
        {
            if (Encoding.UTF8.GetByteCount(name) > Xxh3.MaxLength)
            {
                throw new ArgumentException($"A stream's name may have {Xxh3.MaxLength} bytes at most.", nameof(name));
            }
            Name = name;
        }

        /// <summary>With the run's seed, this decides its values.</summary>
        public string Name { get; }

        /// <summary>From 0 up to, but not including, 1.</summary>
        public double Float([CallerFilePath] string file = "", [CallerLineNumber] int line = 0) =>
            Between(0, 1, file, line);

        /// <summary>From <paramref name="low"/> up to, but not including, <paramref name="high"/>.</summary>
        public double Between(
            double low, double high, [CallerFilePath] string file = "", [CallerLineNumber] int line = 0)
        {
            var stream = Current();
            var result = low + (high - low) * stream.Float();
            if (stream.Run.Log != null) Report(stream, "uniform", Untagged(new[] { low, high }), result, file, line);
            return result;
        }

        /// <summary>From <paramref name="low"/> to <paramref name="high"/>, both included.</summary>
        public int Int(int low, int high, [CallerFilePath] string file = "", [CallerLineNumber] int line = 0) =>
            (int)Int((long)low, high, file, line);

        /// <summary>From <paramref name="low"/> to <paramref name="high"/>, both included.</summary>
        public long Int(long low, long high, [CallerFilePath] string file = "", [CallerLineNumber] int line = 0)
        {
            if (high < low) throw new ArgumentException($"There is no integer from {low} to {high}.");
            var stream = Current();
            var result = stream.Int(low, high);
            if (stream.Run.Log != null)
            {
                var ends = new[] { low.ToString(Numbers.Invariant), high.ToString(Numbers.Invariant) };
                Report(stream, "integer", ends, result, file, line);
            }
            return result;
        }

        /// <summary>True with that probability, from 0 to 1.</summary>
        public bool Chance(double probability, [CallerFilePath] string file = "", [CallerLineNumber] int line = 0)
        {
            var stream = Current();
            var result = stream.Float() < probability;
            if (stream.Run.Log != null)
            {
                Report(stream, "chance", JsonWriter.Untagged(probability), result ? 1 : 0, file, line);
            }
            return result;
        }

        /// <summary>An index, each as likely as its weight says.</summary>
        public int Weighted(
            IReadOnlyList<double> weights, [CallerFilePath] string file = "", [CallerLineNumber] int line = 0)
        {
            var stream = Current();
            var result = stream.Weighted(weights);
            if (result < 0) throw new ArgumentException("A weighted draw needs a positive weight.", nameof(weights));
            if (stream.Run.Log != null) Report(stream, "weighted", Untagged(weights), result, file, line);
            return result;
        }

        /// <summary>One of the items, each as likely.</summary>
        public T Pick<T>(IReadOnlyList<T> items, [CallerFilePath] string file = "", [CallerLineNumber] int line = 0)
        {
            if (items.Count == 0) throw new ArgumentException("There is nothing to pick from.", nameof(items));
            return items[Int(0, items.Count - 1, file, line)];
        }

        /// <summary>Puts the items in a random order.</summary>
        public void Shuffle<T>(IList<T> items, [CallerFilePath] string file = "", [CallerLineNumber] int line = 0)
        {
            for (var last = items.Count - 1; last > 0; last--)
            {
                var other = Int(0, last, file, line);
                var item = items[other];
                items[other] = items[last];
                items[last] = item;
            }
        }

        /// <inheritdoc/>
        public override int Next() => Next(0, int.MaxValue);

        /// <inheritdoc/>
        public override int Next(int maxValue) => Next(0, maxValue);

        /// <inheritdoc/>
        public override int Next(int minValue, int maxValue)
        {
            if (maxValue < minValue) throw new ArgumentOutOfRangeException(nameof(maxValue), "It is below the least.");
            return minValue == maxValue ? minValue : Int(minValue, maxValue - 1, null);
        }

        /// <inheritdoc/>
        public override double NextDouble() => Sample();

        /// <inheritdoc/>
        public override void NextBytes(byte[] buffer)
        {
            for (var index = 0; index < buffer.Length; index++) buffer[index] = (byte)Next(256);
        }

        /// <inheritdoc/>
        public override void NextBytes(Span<byte> buffer)
        {
            var bytes = new byte[buffer.Length];
            NextBytes(bytes);
            bytes.CopyTo(buffer);
        }

        /// <inheritdoc/>
        protected override double Sample() => Float(null);

        private static List<object> Untagged(IEnumerable<double> numbers) =>
            numbers.Select(JsonWriter.Untagged).ToList();

        private Generator Current()
        {
            var run = Run.Current;
            if (run == null || !run.MayRoll)
            {
                throw new InvalidOperationException(
                    $"The stream `{Name}` can be drawn from only in Create or Step, and on their thread. "
                    + "For what is only drawn, use a System.Random.");
            }
            var stream = lastUsed;
            return stream?.Run == run ? stream : lastUsed = run.Stream(Name);
        }

        private void Report(Generator stream, string kind, object asked, double result, string file, int line)
        {
            var draw = new JsonObject
            {
                { "stream", Name },
                { "raw", stream.Last },
                { "result", JsonWriter.Untagged(result) },
                { "asked", new JsonObject { { kind, asked } } },
            };
            stream.Run.Log.Add("draws", draw, file, line);
        }
    }
}
