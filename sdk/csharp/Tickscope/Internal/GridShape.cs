// This is C# 7, which cannot say what may be null.
#pragma warning disable CS8600, CS8601, CS8602, CS8603, CS8604, CS8605, CS8618, CS8622, CS8625, CS8769

namespace Tickscope.Internal
{
    using System;
    using System.Collections;
    using System.Linq;

    /// <summary>An array of several dimensions, or a row of one, as lists in a list.</summary>
    internal sealed class GridShape : ListShape
    {
        public GridShape(Type type) : base(type) { }

        public override bool HasIdentity(object value) => !(value is Row) && base.HasIdentity(value);

        public override Shape ItemOf(object list)
        {
            var row = RowOf(list);
            return Of(row.IsInnermost ? row.Grid.GetType().GetElementType() : typeof(Row));
        }

        public override IList Items(object list)
        {
            var row = RowOf(list);
            var items = new object[row.Grid.GetLength(row.Start.Length)];
            var indices = row.IndicesOf(0);
            for (var index = 0; index < items.Length; index++)
            {
                indices[row.Start.Length] = index;
                items[index] = row.IsInnermost ? row.Grid.GetValue(indices) : new Row(row.Grid, row.IndicesOf(index));
            }
            return items;
        }

        public override bool TrySet(object list, int index, object value)
        {
            var row = RowOf(list);
            if (row.IsInnermost) row.Grid.SetValue(value, row.IndicesOf(index));
            return row.IsInnermost;
        }

        private static Row RowOf(object list) => list as Row ?? new Row((Array)list, Array.Empty<int>());

        /// <summary>The part of a grid whose first indices are fixed.</summary>
        public sealed class Row
        {
            public Row(Array grid, int[] start)
            {
                Grid = grid;
                Start = start;
            }

            public Array Grid { get; }

            public int[] Start { get; }

            public bool IsInnermost => Start.Length == Grid.Rank - 1;

            public int[] IndicesOf(int index) => Start.Append(index).ToArray();
        }
    }
}
