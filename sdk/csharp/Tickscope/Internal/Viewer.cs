// This is C# 7, which cannot say what may be null.
#pragma warning disable CS8600, CS8601, CS8602, CS8603, CS8604, CS8605, CS8618, CS8622, CS8625, CS8769

namespace Tickscope.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Numerics;

    /// <summary>
    /// Turns a state into the tree that the debugger shows. A shared object is shown in full at each place, unless
    /// that would blow up. Then each is shown once, breadth first.
    /// </summary>
    internal sealed class Viewer
    {
        // A map takes three of the 128 levels that a message may have.
        private const int MaxDepth = 38;
        private const int FreeRepeats = 20000;
        private const int RepeatsPerValue = 20;

        private readonly Dictionary<object, Place> firstPlaces = new Dictionary<object, Place>(ByIdentity.Comparer);
        private readonly Stack<List<object>> unsortedSets = new Stack<List<object>>();

        /// <summary>The containers still to fill, when each object is shown once. Otherwise null.</summary>
        private readonly Queue<Action> waiting;

        private bool isRepeating;
        private long values, repeats;
        private Place tangle;

        private Viewer(bool showsEachOnce) => waiting = showsEachOnce ? new Queue<Action>() : null;

        public static object View(object state) => View(state, out _);

        /// <param name="state">What to show.</param>
        /// <param name="tangle">Where showing it in full blew up, or null.</param>
        public static object View(object state, out Place tangle) =>
            View(state, state == null ? null : Shape.Of(state.GetType()), null, "state", out tangle);

        /// <summary>The part of a view that is one step below a place.</summary>
        public static object View(object value, Shape declared, Place parent, object step, out Place tangle)
        {
            var full = new Viewer(false);
            var node = full.Show(value, declared, parent, step);
            tangle = full.tangle;
            if (tangle == null) return full.Finish(node);
            var compact = new Viewer(true);
            return compact.Finish(compact.Show(value, declared, parent, step));
        }

        private static int Compare(object first, object second)
        {
            var byKind = Rank(first).CompareTo(Rank(second));
            if (byKind != 0) return byKind;
            if (first is long left && second is long right) return left.CompareTo(right);
            var bySize = Rank(first) == 0 ? JsonReader.ToDouble(first).CompareTo(JsonReader.ToDouble(second)) : 0;
            return bySize != 0 ? bySize : string.CompareOrdinal(JsonWriter.KeyText(first), JsonWriter.KeyText(second));
        }

        private static int Rank(object node)
        {
            if (node is long || node is double || node is float || node is BigInteger) return 0;
            return node is string ? 1 : 2;
        }

        private object Finish(object node)
        {
            while (waiting?.Count > 0) waiting.Dequeue()();
            // Inner sets were met last, and are sorted first.
            while (unsortedSets.Count > 0) unsortedSets.Pop().Sort(Compare);
            return node;
        }

        private object Show(object value, Shape declared, Place parent, object step)
        {
            if (isRepeating) repeats++;
            else values++;
            if (value == null || tangle != null) return null;
            var shape = declared.For(value);
            if (shape is ScalarShape scalar) return scalar.Show(value);
            if (shape is OpaqueShape opaque) return opaque.Label;
            var place = new Place(parent, step, value);
            return waiting == null ? ShowInFull(place, shape, declared) : ShowOnce(place, shape, declared);
        }

        private object ShowInFull(Place place, Shape shape, Shape declared)
        {
            var wasRepeating = isRepeating;
            if (shape.HasIdentity(place.Value))
            {
                var ancestor = place.Parent?.Holding(place.Value);
                if (ancestor != null) return $"→ {ancestor}";
                isRepeating |= !firstPlaces.TryAdd(place.Value, place);
            }
            if (place.Depth > MaxDepth || repeats > FreeRepeats + RepeatsPerValue * values) tangle = place;
            var node = NewNode(shape, declared);
            Fill(node, place, shape);
            isRepeating = wasRepeating;
            return node;
        }

        private object ShowOnce(Place place, Shape shape, Shape declared)
        {
            if (firstPlaces.TryGetValue(place.Value, out var first)) return $"→ {first}";
            if (place.Depth > MaxDepth) return "…";
            if (shape.HasIdentity(place.Value)) firstPlaces.Add(place.Value, place);
            var node = NewNode(shape, declared);
            waiting.Enqueue(() => Fill(node, place, shape));
            return node;
        }

        private object NewNode(Shape shape, Shape declared)
        {
            if (shape is MapShape) return new JsonMap();
            if (shape is RecordShape record)
            {
                var fields = new JsonObject { Capacity = record.Members.Length };
                if (shape != declared) fields.AddUnlessNull(RecordShape.ClassKey, record.ClassName);
                return fields;
            }
            var items = new List<object>();
            if (((ListShape)shape).IsSet) unsortedSets.Push(items);
            return items;
        }

        private void Fill(object node, Place place, Shape shape)
        {
            if (shape is RecordShape record) FillRecord((JsonObject)node, place, record);
            else if (shape is MapShape map) FillMap((JsonMap)node, place, map);
            else FillList((List<object>)node, place, (ListShape)shape);
        }

        private void FillRecord(JsonObject fields, Place place, RecordShape shape)
        {
            foreach (var member in shape.Members)
            {
                if (member.IsDelegate) continue;
                fields.Add(member.Name, Show(member.Field.GetValue(place.Value), member.Shape, place, member.Name));
            }
        }

        private void FillMap(JsonMap entries, Place place, MapShape shape)
        {
            Shape keys = shape.Key, items = shape.Value;
            foreach (var entry in MapShape.Entries(place.Value))
            {
                var key = Show(entry.Key, keys, place, Place.AnyItem);
                entries.Add(key, Show(entry.Value, items, place, key));
            }
        }

        private void FillList(List<object> items, Place place, ListShape shape)
        {
            var declared = shape.ItemOf(place.Value);
            foreach (var item in shape.Items(place.Value))
            {
                items.Add(Show(item, declared, place, shape.IsSet ? Place.AnyItem : items.Count));
            }
        }
    }
}
