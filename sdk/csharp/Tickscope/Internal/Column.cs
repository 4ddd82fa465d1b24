// This is C# 7, which cannot say what may be null.
#pragma warning disable CS8600, CS8601, CS8602, CS8603, CS8604, CS8605, CS8618, CS8622, CS8625, CS8769

namespace Tickscope.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    /// <summary>One path's value on each tick of a batch. Numbers of one kind are packed.</summary>
    internal sealed class Column
    {
        private readonly PathReader reader;
        private readonly double[] numbers;
        private int count;

        /// <summary>The protocol's name for the kind of the numbers so far.</summary>
        private string kind;

        /// <summary>Takes over from the numbers when a value is of another kind.</summary>
        private List<object[]> values;

        public Column(PathReader reader, int capacity)
        {
            this.reader = reader;
            numbers = new double[capacity];
        }

        /// <summary>The protocol's name for a node that can be packed, or null.</summary>
        public static string KindOf(object node)
        {
            if (node is double) return "f64";
            if (node is float) return "f32";
            return node is long whole && whole > -Numbers.ExactLimit && whole < Numbers.ExactLimit ? "int" : null;
        }

        public void Add(object view)
        {
            var quick = reader.Quick;
            if (values == null && quick != null && quick.Kind == kind)
            {
                var number = quick.Read(view);
                // NaN, and integers that a double may have rounded, go the slow way.
                if (Math.Abs(number) < Numbers.ExactLimit)
                {
                    numbers[count++] = number;
                    return;
                }
            }
            AddNode(reader.Read(view));
        }

        public JsonObject ToJson()
        {
            if (values != null || count == 0) return new JsonObject { { "values", values ?? new List<object[]>() } };
            var bytes = new byte[count * sizeof(double)];
            Buffer.BlockCopy(numbers, 0, bytes, 0, bytes.Length);
            return new JsonObject { { kind, Convert.ToBase64String(bytes) } };
        }

        private void AddNode(object node)
        {
            var own = KindOf(node);
            if (values == null && own != null && (count == 0 || own == kind))
            {
                kind = own;
                numbers[count++] = JsonReader.ToDouble(node);
                return;
            }
            values = values ?? numbers.Take(count).Select(number => new[] { Unpack(number) }).ToList();
            values.Add(node == PathReader.Absent ? Array.Empty<object>() : new[] { node });
        }

        private object Unpack(double number)
        {
            if (kind == "int") return (long)number;
            return kind == "f32" ? (object)(float)number : number;
        }
    }
}
