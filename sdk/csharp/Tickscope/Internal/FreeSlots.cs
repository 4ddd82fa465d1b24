// This is C# 7, which cannot say what may be null.
#pragma warning disable CS8600, CS8601, CS8602, CS8603, CS8604, CS8605, CS8618, CS8622, CS8625, CS8769

namespace Tickscope.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using System.Reflection;

    /// <summary>
    /// The gaps that removals leave in a Dictionary or a HashSet. Each iterates in the order of its slots and fills
    /// gaps first, so a copy without them would put later items in another order. Only private fields tell of them.
    /// </summary>
    internal sealed class FreeSlots
    {
        private const BindingFlags Any = BindingFlags.Instance | BindingFlags.Static | BindingFlags.Public
            | BindingFlags.NonPublic | BindingFlags.IgnoreCase;

        private readonly FieldInfo slots, used, firstFree, freeCount, next, hashCode;
        private readonly MethodInfo allocate;

        /// <summary>.NET marks a gap by the form of its link to the next, and Mono by its hash code.</summary>
        private bool encodesLinks;

        private FreeSlots(Type table)
        {
            slots = Field(table, "entries") ?? Field(table, "slots");
            used = Field(table, "lastIndex") ?? Field(table, "count");
            firstFree = Field(table, "freeList");
            freeCount = Field(table, "freeCount");
            next = slots?.FieldType.GetElementType().GetField("next", Any);
            hashCode = slots?.FieldType.GetElementType().GetField("hashCode", Any);
            allocate = table.GetMethod("Initialize", Any, null, new[] { typeof(int) }, null);
        }

        /// <summary>Null for another type, or on a runtime whose tables are laid out otherwise.</summary>
        public static FreeSlots Of(Type table)
        {
            var sample = SampleWithOneGap(Shape.DefinitionOf(table));
            if (sample == null) return null;
            var found = new FreeSlots(table);
            var parts = new MemberInfo[] { found.used, found.firstFree, found.next, found.hashCode, found.allocate };
            if (parts.Contains(null)) return null;

            // The only gap links to none, which is -1 before any encoding.
            var probe = new FreeSlots(sample.GetType());
            var link = probe.NextGap(((Array)probe.slots.GetValue(sample)).GetValue(0));
            found.encodesLinks = link != -1;
            return found.Link(link) == -1 ? found : null;
        }

        /// <summary>The gaps, in the order in which they will be filled.</summary>
        public List<int> Read(object table)
        {
            var gaps = new List<int>();
            var array = (Array)slots.GetValue(table);
            if (array == null) return gaps;
            for (var slot = (int)firstFree.GetValue(table); slot >= 0; slot = NextGap(array.GetValue(slot)))
            {
                gaps.Add(slot);
            }
            return gaps;
        }

        /// <summary>Prepares an empty table so that, after as many items are added, just those gaps are left.</summary>
        public void Reserve(object table, int items, List<int> gaps)
        {
            var total = items + gaps.Count;
            var order = Enumerable.Range(0, total).Except(gaps).Concat(gaps).ToList();
            if (order.Count != total) throw new FormatException("its gaps do not fit its items");
            allocate.Invoke(table, new object[] { total });
            var array = (Array)slots.GetValue(table);
            for (var index = 0; index < total; index++)
            {
                var slot = array.GetValue(order[index]);
                next.SetValue(slot, Link(index + 1 < total ? order[index + 1] : -1));
                if (!encodesLinks) hashCode.SetValue(slot, -1);
                array.SetValue(slot, order[index]);
            }
            used.SetValue(table, total);
            firstFree.SetValue(table, order[0]);
            freeCount?.SetValue(table, total);
        }

        private static object SampleWithOneGap(Type definition)
        {
            var map = new Dictionary<int, int> { { 0, 0 }, { 1, 1 } };
            var set = new HashSet<int> { 0, 1 };
            map.Remove(0);
            set.Remove(0);
            return new object[] { map, set }.FirstOrDefault(own => Shape.DefinitionOf(own.GetType()) == definition);
        }

        private static FieldInfo Field(Type table, string name) =>
            table.GetField("_" + name, Any) ?? table.GetField("m_" + name, Any) ?? table.GetField(name, Any);

        private int NextGap(object slot) => Link((int)next.GetValue(slot));

        // The encoding is its own inverse.
        private int Link(int slot) => encodesLinks ? -3 - slot : slot;
    }
}
