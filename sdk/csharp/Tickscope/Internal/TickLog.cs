namespace Tickscope.Internal
{
    using System.Collections.Generic;

    /// <summary>What the game reports during one tick.</summary>
    internal sealed class TickLog
    {
        private const int MaxVisualEntries = 2000;

        private int visualEntries;

        public TickLog(bool isVisual) => IsVisual = isVisual;

        /// <summary>Whether the debugger wants the visual log too.</summary>
        public bool IsVisual { get; }

        public JsonObject Lists { get; } = new JsonObject();

        /// <param name="list">The protocol's name for the kind of entry.</param>
        /// <param name="entry">All of it but its site.</param>
        /// <param name="file">Null to find the place from the stack.</param>
        /// <param name="line">The line in that file.</param>
        public void Add(string list, JsonObject entry, string file, int line)
        {
            entry.Add("site", file == null ? Sources.SiteOfCaller() : Sources.Site(file, line));
            if (!Lists.Has(list)) Lists.Add(list, new List<object>());
            Lists.List(list).Add(entry);
        }

        public void AddVisual(string category, string text, JsonObject shape, string file, int line)
        {
            var leftOut = ++visualEntries - MaxVisualEntries;
            var entry = new JsonObject { { "category", category ?? "" } };
            if (leftOut > 0)
            {
                // One last line counts the rest.
                if (leftOut > 1) Lists.List("visual").RemoveAt(MaxVisualEntries);
                entry.Add("text", $"{leftOut} more left out: a tick has {MaxVisualEntries} entries at most.");
            }
            else
            {
                entry.Add("text", text ?? "");
                entry.AddUnlessNull("shape", shape);
            }
            Add("visual", entry, file, line);
        }
    }
}
