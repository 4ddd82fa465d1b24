namespace Tickscope.Internal
{
    using System.Collections;
    using System.Linq;
    using System.Numerics;
    using System.Text;

    /// <summary>Writes a JSON tree. An int and any IEnumerable may stand in for a long and a list.</summary>
    internal sealed class JsonWriter
    {
        private readonly StringBuilder text = new StringBuilder();
        private readonly bool usesTags;

        private JsonWriter(bool usesTags) => this.usesTags = usesTags;

        /// <summary>With the protocol's tags, such as <c>$map</c>, for what JSON has no form for.</summary>
        public static string Tagged(object node) => new JsonWriter(true).Write(node).ToString();

        /// <summary>With text in their place, as in a trace.</summary>
        public static string Plain(object node) => new JsonWriter(false).Write(node).ToString();

        /// <summary>The node as tagged text, which stands in for it and is far lighter to keep than a tree.</summary>
        public static object Ahead(object node) => new Written { Text = Tagged(node) };

        /// <summary>A map's key as a path or a trace names it.</summary>
        public static string KeyText(object key) => key as string ?? Plain(key);

        /// <summary>For a number outside a value, where the protocol has no tags.</summary>
        public static object Untagged(double number) =>
            Numbers.IsFinite(number) ? (object)number : Numbers.Format(number);

        private StringBuilder Write(object node)
        {
            if (node == null) return text.Append("null");
            if (node is string words) return WriteText(words);
            if (node is long whole) return text.Append(whole.ToString(Numbers.Invariant));
            if (node is int small) return text.Append(small.ToString(Numbers.Invariant));
            if (node is bool flag) return text.Append(flag ? "true" : "false");
            if (node is double real)
            {
                return Numbers.IsFinite(real) ? text.Append(Numbers.Format(real)) : WriteTag("$f64", Untagged(real));
            }
            if (node is float single)
            {
                if (!Numbers.IsFinite(single)) return WriteTag("$f32", Untagged(single));
                return usesTags ? text.Append("{\"$f32\":").Append(Numbers.Format(single)).Append('}')
                    : text.Append(Numbers.Format(single));
            }
            if (node is BigInteger large)
            {
                var digits = large.ToString(Numbers.Invariant);
                var fitsUnsigned = large.Sign > 0 && large <= ulong.MaxValue;
                return fitsUnsigned && !usesTags ? text.Append(digits) : WriteTag("$int", digits);
            }
            if (node is Written ahead) return text.Append(ahead.Text);
            if (node is JsonObject fields) return WriteObject(fields);
            if (node is JsonMap map) return WriteMap(map);
            return WriteList((IEnumerable)node);
        }

        private StringBuilder WriteTag(string tag, object content)
        {
            if (!usesTags) return Write(content);
            WriteKey('{', tag);
            return Write(content).Append('}');
        }

        private StringBuilder WriteObject(JsonObject fields)
        {
            if (fields.Count == 0) return text.Append("{}");
            if (usesTags && fields.Count == 1 && fields[0].Key.StartsWith('$'))
            {
                return WriteTag("$object", new[] { new[] { fields[0].Key, fields[0].Value } });
            }
            for (var index = 0; index < fields.Count; index++)
            {
                WriteKey(index == 0 ? '{' : ',', fields[index].Key);
                Write(fields[index].Value);
            }
            return text.Append('}');
        }

        private StringBuilder WriteMap(JsonMap map) => usesTags
            ? WriteTag("$map", map.Select(entry => new[] { entry.Key, entry.Value }))
            : WriteObject(JsonObject.From(map));

        private StringBuilder WriteList(IEnumerable items)
        {
            var start = text.Append('[').Length;
            foreach (var item in items)
            {
                if (text.Length > start) text.Append(',');
                Write(item);
            }
            return text.Append(']');
        }

        private void WriteKey(char before, string key)
        {
            text.Append(before);
            WriteText(key).Append(':');
        }

        private StringBuilder WriteText(string words)
        {
            text.Append('"');
            var written = 0;
            for (var index = 0; index < words.Length; index++)
            {
                var letter = words[index];
                if (letter >= ' ' && letter != '"' && letter != '\\') continue;
                text.Append(words, written, index - written).Append('\\');
                if (letter < ' ') text.Append('u').Append(((int)letter).ToString("x4", Numbers.Invariant));
                else text.Append(letter);
                written = index + 1;
            }
            return text.Append(words, written, words.Length - written).Append('"');
        }

        private sealed class Written
        {
            public string Text { get; set; } = "";
        }
    }
}
