using System;
using System.Collections.Generic;
using Tickscope.Internal;

namespace SdkTests
{
    internal static class Check
    {
        public static void That(bool condition, string what = "a condition")
        {
            if (!condition) throw new InvalidOperationException($"Expected {what}");
        }

        public static void Equal<T>(T expected, T actual) =>
            That(EqualityComparer<T>.Default.Equals(expected, actual), $"\n{expected}\nbut got\n{actual}");

        /// <summary>The expected JSON has single quotes, which are easier to read in C#.</summary>
        public static void Json(string expected, object tree) =>
            Equal(expected.Replace('\'', '"'), JsonWriter.Tagged(tree));

        public static object Parse(string singleQuoted) => JsonReader.Parse(singleQuoted.Replace('\'', '"'));

        public static void Has(string text, params string[] parts)
        {
            foreach (var part in parts) That(text.Contains(part), $"`{part}` in:\n{text}");
        }

        public static void Lacks(string text, string part) => That(!text.Contains(part), $"no `{part}` in:\n{text}");

        public static void Throws<T>(Action action, params string[] parts) where T : Exception
        {
            try
            {
                action();
            }
            catch (T error)
            {
                Has(error.Message, parts);
                return;
            }
            That(false, $"a {typeof(T).Name}");
        }
    }
}
