namespace Tickscope.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    /// <summary>What to offer in place of an unknown name.</summary>
    internal static class Hints
    {
        private const int MostListed = 12;

        public static string Choices(string given, IEnumerable<string> names)
        {
            var known = names.ToList();
            if (known.Count == 0) return "There are none.";
            var nearest = known.OrderBy(name => Distance(given, name)).First();
            if (Distance(given, nearest) <= given.Length / 2) return $"Did you mean `{nearest}`?";
            var rest = known.Count > MostListed ? " and more" : "";
            return $"There are {string.Join(", ", known.Take(MostListed))}{rest}.";
        }

        /// <summary>The fewest letters to add, remove or change, whatever their case.</summary>
        private static int Distance(string first, string second)
        {
            var costs = Enumerable.Range(0, second.Length + 1).ToArray();
            foreach (var letter in first)
            {
                var diagonal = costs[0]++;
                for (var index = 1; index <= second.Length; index++)
                {
                    var isSame = char.ToUpperInvariant(letter) == char.ToUpperInvariant(second[index - 1]);
                    var change = diagonal + (isSame ? 0 : 1);
                    diagonal = costs[index];
                    costs[index] = Math.Min(change, Math.Min(costs[index], costs[index - 1]) + 1);
                }
            }
            return costs[second.Length];
        }
    }
}
