namespace Tickscope.Internal
{
    using System;
    using System.Globalization;
    using System.Numerics;

    /// <summary>Floats as text that reads back exactly. Mono's own formatting and parsing can be one bit out.</summary>
    internal static class Numbers
    {
        /// <summary>Below this, a double holds every integer.</summary>
        public const long ExactLimit = 1L << 53;

        public static readonly CultureInfo Invariant = CultureInfo.InvariantCulture;

        private static readonly double[] ExactPowersOfTen =
        {
            1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
            1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
        };

        public static bool IsFinite(double number) => !double.IsNaN(number) && !double.IsInfinity(number);

        public static string Format(double number)
        {
#if NETCOREAPP3_0_OR_GREATER
            var text = number.ToString("R", Invariant);
#else
            var text = number.ToString("G15", Invariant);
            if (IsFinite(number) && Parse(text) != number) text = number.ToString("G17", Invariant);
#endif
            return AsFloat(text, number);
        }

        public static string Format(float number)
        {
            var text = number.ToString("R", Invariant);
            // Its reader goes by way of a double.
            if (IsFinite(number) && (float)Parse(text) != number) return Format((double)number);
            return AsFloat(text, number);
        }

        /// <summary>The nearest double to a JSON number, or to NaN, Infinity or -Infinity.</summary>
        public static double Parse(string text)
        {
            if (text == "NaN") return double.NaN;
            var isNegative = text.Length > 0 && text[0] == '-';
            var size = ParseUnsigned(isNegative ? text.Substring(1) : text);
            return isNegative ? -size : size;
        }

        /// <summary>Rounds to the steps in which inputs are kept.</summary>
        public static double Round(double number, double stepsPerUnit, double limit)
        {
            if (double.IsNaN(number)) return 0;
            var clamped = Math.Max(-limit, Math.Min(limit, number));
            return (long)Math.Round(clamped * stepsPerUnit, MidpointRounding.AwayFromZero) / stepsPerUnit;
        }

        // Without a point, it would be read as an integer.
        private static string AsFloat(string text, double number)
        {
            if (number == 0) return BitConverter.DoubleToInt64Bits(number) < 0 ? "-0.0" : "0.0";
            return !IsFinite(number) || text.Contains('.') || text.Contains('E') ? text : text + ".0";
        }

        private static double ParseUnsigned(string text)
        {
            if (text == "Infinity") return double.PositiveInfinity;
            var parts = text.Split('e', 'E');
            if (parts.Length > 2) throw new FormatException();
            var digits = parts[0];
            long exponent = parts.Length == 2 ? int.Parse(parts[1], NumberStyles.AllowLeadingSign, Invariant) : 0;
            var point = digits.IndexOf('.');
            if (point >= 0)
            {
                digits = digits.Remove(point, 1);
                exponent -= digits.Length - point;
            }
            if (long.TryParse(digits, NumberStyles.None, Invariant, out var small)
                && small < ExactLimit && Math.Abs(exponent) < ExactPowersOfTen.Length)
            {
                return exponent < 0 ? small / ExactPowersOfTen[-exponent] : small * ExactPowersOfTen[exponent];
            }
            var large = BigInteger.Parse(digits, NumberStyles.None, Invariant);
            if (large.IsZero || exponent + digits.Length < -400) return 0;
            if (exponent > 400) return double.PositiveInfinity;
            var power = BigInteger.Pow(10, (int)Math.Abs(exponent));
            return exponent < 0 ? Nearest(large, power) : Nearest(large * power, 1);
        }

        private static double Nearest(BigInteger numerator, BigInteger denominator)
        {
            const int LeastExponent = -1074, GreatestExponent = 971;
            // From just below, find the power of two that leaves 53 bits.
            var bits = (int)Math.Floor(BigInteger.Log(numerator, 2) - BigInteger.Log(denominator, 2));
            var exponent = Math.Max(LeastExponent, bits - 53);
            if (exponent < 0) numerator <<= -exponent;
            else denominator <<= exponent;
            for (; numerator >= denominator * ExactLimit; exponent++) denominator <<= 1;
            if (exponent > GreatestExponent) return double.PositiveInfinity;

            var significand = (long)BigInteger.DivRem(numerator, denominator, out var remainder);
            var pastHalf = (remainder * 2).CompareTo(denominator);
            if (pastHalf > 0 || (pastHalf == 0 && significand % 2 == 1)) significand++;
            // The significand's leading bit carries into the exponent's.
            return BitConverter.Int64BitsToDouble(((long)(exponent - LeastExponent) << 52) + significand);
        }
    }
}
