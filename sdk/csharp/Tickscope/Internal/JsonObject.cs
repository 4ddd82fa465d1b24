// This is C# 7, which cannot say what may be null.
#pragma warning disable CS8600, CS8601, CS8602, CS8603, CS8604, CS8605, CS8618, CS8622, CS8625, CS8769

namespace Tickscope.Internal
{
    using System.Collections.Generic;

    /// <summary>
    /// An object with its keys in order. The other nodes of a JSON tree are null, bool, string, long, BigInteger,
    /// double, float, List of object and <see cref="JsonMap"/>.
    /// </summary>
    internal sealed class JsonObject : List<KeyValuePair<string, object>>
    {
        /// <summary>Null where the key is missing.</summary>
        public object this[string key]
        {
            get
            {
                var index = IndexOf(key);
                return index < 0 ? null : this[index].Value;
            }
        }

        /// <summary>
        /// Any node as an object: a map's keys become text, and a list or a scalar is its <c>value</c>.
        /// </summary>
        public static JsonObject From(object node)
        {
            if (node == null) return new JsonObject();
            if (!(node is JsonMap map)) return node as JsonObject ?? new JsonObject { { "value", node } };
            var fields = new JsonObject();
            foreach (var entry in map) fields.Add(JsonWriter.KeyText(entry.Key), entry.Value);
            return fields;
        }

        public void Add(string key, object value) => Add(new KeyValuePair<string, object>(key, value));

        public void AddUnlessNull(string key, object value)
        {
            if (value != null) Add(key, value);
        }

        public bool Has(string key) => IndexOf(key) >= 0;

        public bool Flag(string key) => true.Equals(this[key]);

        public JsonObject Object(string key) => this[key] as JsonObject;

        /// <summary>Empty where the key is missing.</summary>
        public List<object> List(string key) => this[key] as List<object> ?? new List<object>();

        private int IndexOf(string key)
        {
            for (var index = 0; index < Count; index++)
            {
                if (this[index].Key == key) return index;
            }
            return -1;
        }
    }

    /// <summary>A map, whose keys may be of any kind.</summary>
    internal sealed class JsonMap : List<KeyValuePair<object, object>>
    {
        public void Add(object key, object value) => Add(new KeyValuePair<object, object>(key, value));
    }
}
