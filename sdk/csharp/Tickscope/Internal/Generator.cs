namespace Tickscope.Internal
{
    using System.Collections.Generic;
    using System.Numerics;
    using System.Text;

    /// <summary>One named stream of one run: Park and Miller's generator, drawn from as in every other SDK.</summary>
    internal sealed class Generator
    {
        /// <summary>How many different values there are.</summary>
        public const long Period = int.MaxValue - 1;

        public Generator(Run run, long last)
        {
            Run = run;
            Last = last;
        }

        public Run Run { get; }

        public long Last { get; private set; }

        public static long FirstValue(string name, ulong seed) =>
            (long)(unchecked(Xxh3.Hash(Encoding.UTF8.GetBytes(name), seed) - 1) % Period) + 1;

        public long Next() => Last = Last * 16807 % int.MaxValue;

        public double Float() => (double)(Next() - 1) / Period;

        public long Int(long low, long high)
        {
            var greatest = unchecked((ulong)(high - low));
            if (greatest >= Period) return (long)(low + Below((BigInteger)greatest + 1));
            var share = Period / ((long)greatest + 1);
            while (true)
            {
                var offset = (Next() - 1) / share;
                if (offset <= (long)greatest) return low + offset;
            }
        }

        /// <summary>-1 if no weight is positive.</summary>
        public int Weighted(IReadOnlyList<double> weights)
        {
            var last = -1;
            var total = 0.0;
            for (var index = 0; index < weights.Count; index++)
            {
                if (!(weights[index] > 0)) continue;
                total += weights[index];
                last = index;
            }
            var left = Float() * total;
            for (var index = 0; index < last; index++)
            {
                if (weights[index] > 0) left -= weights[index];
                if (left < 0) return index;
            }
            return last;
        }

        private BigInteger Below(BigInteger count)
        {
            while (true)
            {
                BigInteger value = Next() - 1, span = Period;
                for (; span < count; span *= Period) value = value * Period + Next() - 1;
                var result = value / (span / count);
                if (result < count) return result;
            }
        }
    }
}
