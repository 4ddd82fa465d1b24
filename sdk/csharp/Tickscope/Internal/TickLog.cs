namespace Tickscope.Internal
{
    using System.Collections.Generic;

    /// <summary>What the game reports during one tick.</summary>
    internal sealed class TickLog
    {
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
    }
}
