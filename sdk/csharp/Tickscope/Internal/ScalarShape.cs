// This is C# 7, which cannot say what may be null.
#pragma warning disable CS8600, CS8601, CS8602, CS8603, CS8604, CS8605, CS8618, CS8622, CS8625, CS8769

namespace Tickscope.Internal
{
    using System;
    using System.Collections.Concurrent;
    using System.Collections.Generic;
    using System.Globalization;
    using System.Linq;
    using System.Numerics;
    using System.Text;

    /// <summary>A type that is one JSON number, text or boolean.</summary>
    internal sealed class ScalarShape : Shape
    {
        private static readonly Dictionary<Type, ScalarShape> Known = new[]
        {
            Make<bool>("true or false", flag => flag, node => node is string text ? bool.Parse(text) : (bool)node),
            Make<sbyte>("a whole number from -128 to 127", number => (long)number, node => (sbyte)ToInteger(node)),
            Make<byte>("a whole number from 0 to 255", number => (long)number, node => (byte)ToInteger(node)),
            Make<short>("a whole number of 16 bits", number => (long)number, node => (short)ToInteger(node)),
            Make<ushort>("a whole number from 0 to 65535", number => (long)number, node => (ushort)ToInteger(node)),
            Make<int>("a whole number of 32 bits", number => (long)number, node => (int)ToInteger(node)),
            Make<uint>("a whole number of 32 bits, from 0", number => (long)number, node => (uint)ToInteger(node)),
            Make<long>("a whole number of 64 bits", number => number, node => (long)ToInteger(node)),
            Make<ulong>("a whole number from 0", number => ShowInteger(number), node => (ulong)ToInteger(node)),
            Make<BigInteger>("a whole number", ShowInteger, ToInteger),
            Make<float>("a number", number => number, node => (float)JsonReader.ToDouble(node)),
            Make<double>("a number", number => number, JsonReader.ToDouble),
            Make<decimal>("a number", number => (double)number, ToDecimal, SaveDecimal),
            Make<string>("text", text => text, ToText, SaveText),
            Make<char>("one character", letter => letter.ToString(), node => ToText(node).Single(), SaveLetter),
            Make<Guid>("a GUID", id => id.ToString(), node => Guid.Parse((string)node)),
            Make<TimeSpan>("seconds", span => (double)span.Ticks / TimeSpan.TicksPerSecond, ToSpan, SaveSpan),
            Make<DateTime>("a date", date => date.ToString("O", Numbers.Invariant), ToDate),
            Make<RandomStream>("a stream's name", stream => stream.Name, node => Scope.Rng((string)node)),
        }.ToDictionary(shape => shape.Type);

        private ScalarShape(Type type) : base(type) { }

        /// <summary>What its JSON must be, in words.</summary>
        public string Needs { get; private set; }

        public Func<object, object> Show { get; private set; }

        /// <summary>As <see cref="Show"/>, unless that loses something.</summary>
        public Func<object, object> Save { get; private set; }

        /// <summary>Throws if the node does not fit.</summary>
        public Func<object, object> Load { get; private set; }

        public static IEnumerable<Type> Types => Known.Keys;

        public static ScalarShape Find(Type type)
        {
            if (type.IsEnum) return OfEnum(type);
            return Known.TryGetValue(type, out var shape) ? shape : null;
        }

        public override bool HasIdentity(object value) => false;

        private static ScalarShape Make<T>(
            string needs, Func<T, object> show, Func<object, T> load, Func<T, object> save = null)
        {
            save = save ?? show;
            return new ScalarShape(typeof(T))
            {
                Needs = needs,
                Show = value => show((T)value),
                Save = value => save((T)value),
                Load = node => load(node),
            };
        }

        private static ScalarShape OfEnum(Type type)
        {
            var names = new ConcurrentDictionary<object, object>();
            Func<object, object> show = value => names.GetOrAdd(value, member => member.ToString());
            return new ScalarShape(type)
            {
                Needs = "one of " + string.Join(", ", Enum.GetNames(type)),
                Show = show,
                Save = show,
                Load = node => Enum.Parse(type, JsonWriter.KeyText(node)),
            };
        }

        // The debugger's integers end at 128 bits.
        private static object ShowInteger(BigInteger number) =>
            BigInteger.Abs(number) < BigInteger.One << 127
                ? JsonReader.Integer(number)
                : number.ToString(Numbers.Invariant);

        private static BigInteger ToInteger(object node)
        {
            if (node is long whole) return whole;
            if (node is BigInteger large) return large;
            if (node is string digits) return BigInteger.Parse(digits, Numbers.Invariant);
            var real = JsonReader.ToDouble(node);
            return real == Math.Floor(real) ? new BigInteger(real) : throw new FormatException();
        }

        private static object SaveDecimal(decimal number)
        {
            var digits = number.ToString(Numbers.Invariant);
            var fitsDouble = digits.Length < 16 && ToDecimal((double)number).ToString(Numbers.Invariant) == digits;
            return fitsDouble ? (object)(double)number : digits;
        }

        private static decimal ToDecimal(object node) => node is string digits
            ? decimal.Parse(digits, NumberStyles.Float, Numbers.Invariant)
            : (decimal)JsonReader.ToDouble(node);

        // UTF-8 has no form for half of a surrogate pair.
        private static object SaveText(string text) =>
            text.Any(char.IsSurrogate) && Encoding.UTF8.GetString(Encoding.UTF8.GetBytes(text)) != text
                ? text.Select(unit => (object)(long)unit).ToList()
                : (object)text;

        private static object SaveLetter(char letter) => SaveText(letter.ToString());

        private static string ToText(object node) =>
            node is List<object> units ? new string(units.Select(unit => (char)(long)unit).ToArray()) : (string)node;

        private static object SaveSpan(TimeSpan span)
        {
            var seconds = (double)span.Ticks / TimeSpan.TicksPerSecond;
            return Math.Abs(seconds) < 1e7 ? (object)seconds : span.ToString("c", Numbers.Invariant);
        }

        private static TimeSpan ToSpan(object node) => node is string text
            ? TimeSpan.Parse(text, Numbers.Invariant)
            : new TimeSpan(checked((long)Math.Round(JsonReader.ToDouble(node) * TimeSpan.TicksPerSecond)));

        private static DateTime ToDate(object node) =>
            DateTime.Parse((string)node, Numbers.Invariant, DateTimeStyles.RoundtripKind);
    }
}
