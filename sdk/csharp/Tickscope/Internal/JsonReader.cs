// This is C# 7, which cannot say what may be null.
#pragma warning disable CS8600, CS8601, CS8602, CS8603, CS8604, CS8605, CS8618, CS8622, CS8625, CS8769

namespace Tickscope.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Globalization;
    using System.Numerics;
    using System.Text;

    /// <summary>Reads JSON into a tree, and turns the protocol's tags into the values that they stand for.</summary>
    internal sealed class JsonReader
    {
        private const int MaxDepth = 128;

        private readonly string text;
        private int position;

        private JsonReader(string text) => this.text = text;

        public static object Parse(string text)
        {
            var reader = new JsonReader(text);
            var node = reader.ReadNode(0);
            reader.SkipSpace();
            return reader.position == text.Length ? node : throw reader.Malformed();
        }

        /// <summary>A long where it fits, so that each integer has one form.</summary>
        public static object Integer(BigInteger number) =>
            number >= long.MinValue && number <= long.MaxValue ? (object)(long)number : number;

        /// <summary>Any kind of number, or the text of one.</summary>
        public static double ToDouble(object node)
        {
            if (node is double real) return real;
            if (node is long whole) return whole;
            if (node is float single) return single;
            if (node is BigInteger large) return (double)large;
            return Numbers.Parse(node as string ?? throw new FormatException());
        }

        private static object Untag(JsonObject fields)
        {
            if (fields.Count != 1) return fields;
            var content = fields[0].Value;
            switch (fields[0].Key)
            {
                case "$f64":
                    return ToDouble(content);
                case "$f32":
                    return (float)ToDouble(content);
                case "$int":
                    return Integer(BigInteger.Parse((string)content, Numbers.Invariant));
                case "$variant":
                    return content as string ?? (object)fields;
                case "$map":
                    var map = new JsonMap();
                    foreach (List<object> pair in (List<object>)content) map.Add(pair[0], pair[1]);
                    return map;
                case "$object":
                    var named = new JsonObject();
                    foreach (List<object> pair in (List<object>)content) named.Add((string)pair[0], pair[1]);
                    return named;
                default:
                    return fields;
            }
        }

        private object ReadNode(int depth)
        {
            if (depth > MaxDepth) throw Malformed();
            if (Take("{")) return Untag(ReadObject(depth + 1));
            if (Take("[")) return ReadList(depth + 1);
            if (Take("\"")) return ReadText();
            if (Take("null")) return null;
            if (Take("true")) return true;
            if (Take("false")) return false;
            return ReadNumber();
        }

        private JsonObject ReadObject(int depth)
        {
            var fields = new JsonObject();
            while (!Take("}"))
            {
                if (fields.Count > 0) Expect(",");
                Expect("\"");
                var key = ReadText();
                Expect(":");
                fields.Add(key, ReadNode(depth));
            }
            return fields;
        }

        private List<object> ReadList(int depth)
        {
            var items = new List<object>();
            while (!Take("]"))
            {
                if (items.Count > 0) Expect(",");
                items.Add(ReadNode(depth));
            }
            return items;
        }

        private string ReadText()
        {
            StringBuilder unescaped = null;
            var start = position;
            for (var letter = Next(); letter != '"'; letter = Next())
            {
                if (letter != '\\') continue;
                unescaped = unescaped ?? new StringBuilder();
                unescaped.Append(text, start, position - 1 - start).Append(ReadEscape());
                start = position;
            }
            var rest = text.Substring(start, position - 1 - start);
            return unescaped == null ? rest : unescaped.Append(rest).ToString();
        }

        private char ReadEscape()
        {
            var letter = Next();
            if (letter == 'u')
            {
                var digits = new string(new[] { Next(), Next(), Next(), Next() });
                return (char)int.Parse(digits, NumberStyles.AllowHexSpecifier, Numbers.Invariant);
            }
            var index = "\"\\/bfnrt".IndexOf(letter);
            return index >= 0 ? "\"\\/\b\f\n\r\t"[index] : throw Malformed();
        }

        private object ReadNumber()
        {
            var start = position;
            var isWhole = true;
            for (; position < text.Length; position++)
            {
                var letter = text[position];
                if (letter == '.' || letter == 'e' || letter == 'E' || letter == '+') isWhole = false;
                else if (letter != '-' && (letter < '0' || letter > '9')) break;
            }
            if (position == start) throw Malformed();
            var digits = text.Substring(start, position - start);
            if (!isWhole) return Numbers.Parse(digits);
            return long.TryParse(digits, NumberStyles.AllowLeadingSign, Numbers.Invariant, out var whole)
                ? whole
                : Integer(BigInteger.Parse(digits, Numbers.Invariant));
        }

        private char Next() => position < text.Length ? text[position++] : throw Malformed();

        private void SkipSpace()
        {
            while (position < text.Length && text[position] <= ' ') position++;
        }

        private bool Take(string token)
        {
            SkipSpace();
            if (position == text.Length || text[position] != token[0]) return false;
            if (token.Length > 1 && string.CompareOrdinal(text, position, token, 0, token.Length) != 0) return false;
            position += token.Length;
            return true;
        }

        private void Expect(string token)
        {
            if (!Take(token)) throw Malformed();
        }

        private FormatException Malformed() => new FormatException($"The JSON is malformed at character {position}.");
    }
}
