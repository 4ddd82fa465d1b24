// This is C# 7, which cannot say what may be null.
#pragma warning disable CS8600, CS8601, CS8602, CS8603, CS8604, CS8605, CS8618, CS8622, CS8625, CS8769

namespace Tickscope
{
    using System.Runtime.CompilerServices;
    using Tickscope.Internal;

    /// <summary>
    /// Text and shapes in the scene's coordinates, each in a category, from any code under <c>Create</c> or
    /// <c>Step</c>. They are made only for the ticks that the debugger looks at, and are no part of the state.
    /// </summary>
    public static class VisualLog
    {
        /// <summary>Whether this tick is one, for work that only the log needs. No state may depend on it.</summary>
        public static bool IsEnabled => Run.Current?.Log?.IsVisual == true;

        /// <summary>A line of text.</summary>
        public static void Text(
            string category, string text, [CallerFilePath] string file = "", [CallerLineNumber] int line = 0)
        {
            if (IsEnabled) Run.Current.Log.AddVisual(category, text, null, file, line);
        }

        /// <summary>A dot.</summary>
        public static void Point(
            string category, double x, double y, string text = "",
            [CallerFilePath] string file = "", [CallerLineNumber] int line = 0)
        {
            if (IsEnabled) Add(category, text, "point", At(x, y), file, line);
        }

        /// <summary>An arrow.</summary>
        public static void Ray(
            string category, double fromX, double fromY, double toX, double toY, string text = "",
            [CallerFilePath] string file = "", [CallerLineNumber] int line = 0)
        {
            if (IsEnabled) Add(category, text, "ray", new[] { At(fromX, fromY), At(toX, toY) }, file, line);
        }

        /// <summary>The outline of a rectangle, from its least corner.</summary>
        public static void Box(
            string category, double x, double y, double width, double height, string text = "",
            [CallerFilePath] string file = "", [CallerLineNumber] int line = 0)
        {
            if (IsEnabled) Add(category, text, "box", new[] { At(x, y), At(x + width, y + height) }, file, line);
        }

        /// <summary>The outline of a circle.</summary>
        public static void Circle(
            string category, double x, double y, double radius, string text = "",
            [CallerFilePath] string file = "", [CallerLineNumber] int line = 0)
        {
            if (IsEnabled) Add(category, text, "circle", new[] { At(x, y), JsonWriter.Untagged(radius) }, file, line);
        }

        private static object At(double x, double y) => new[] { JsonWriter.Untagged(x), JsonWriter.Untagged(y) };

        private static void Add(string category, string text, string kind, object figure, string file, int line) =>
            Run.Current.Log.AddVisual(category, text, new JsonObject { { kind, figure } }, file, line);
    }
}
