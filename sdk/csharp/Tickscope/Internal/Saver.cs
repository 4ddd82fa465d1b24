// This is C# 7, which cannot say what may be null.
#pragma warning disable CS8600, CS8601, CS8602, CS8603, CS8604, CS8605, CS8618, CS8622, CS8625, CS8769

namespace Tickscope.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    /// <summary>
    /// Turns a state into plain data, from which <see cref="Loader"/> builds the same graph. A value that needs more
    /// than its view says is wrapped in an object with the keys below.
    /// </summary>
    internal sealed class Saver
    {
        public const string ValueKey = "@value";
        public const string TypeKey = "@type";
        public const string IdKey = "@id";
        public const string ReferenceKey = "@ref";
        public const string ConstantKey = "@constant";
        public const string ComparerKey = "@comparer";
        public const string GapsKey = "@gaps";
        public const string SizeKey = "@size";

        /// <summary>At the root: objects that were moved there, so that a long chain does not nest.</summary>
        public const string DeepKey = "@deep";

        // A wrapped map takes four of the 128 levels that a message may have.
        private const int MoveDepth = 16;
        private const int MaxDepth = 28;

        private readonly Catalog catalog;
        private readonly Dictionary<object, int> constants = new Dictionary<object, int>(ByIdentity.Comparer);

        /// <summary>The objects that the first pass met, and whether each is referred to from another place.</summary>
        private readonly Dictionary<object, bool> isShared = new Dictionary<object, bool>(ByIdentity.Comparer);

        private readonly Dictionary<object, long> ids = new Dictionary<object, long>(ByIdentity.Comparer);
        private readonly Queue<Place> moved = new Queue<Place>();
        private bool isSecondPass;

        private Saver(Catalog catalog)
        {
            this.catalog = catalog;
            for (var index = 0; index < catalog.Constants.Count; index++) constants[catalog.Constants[index]] = index;
        }

        /// <param name="value">What to save.</param>
        /// <param name="declared">The type that it will be loaded as.</param>
        /// <param name="name">What errors call it.</param>
        /// <param name="catalog">The game's types and constants.</param>
        public static object Save(object value, Type declared, string name, Catalog catalog)
        {
            var saver = new Saver(catalog);
            var root = new Place(null, name, value);
            var tree = saver.SaveRoot(root, Shape.Of(declared));
            if (!saver.isShared.ContainsValue(true)) return tree;
            // Only now is it known which objects need an id.
            saver.isSecondPass = true;
            saver.ids.Clear();
            return saver.SaveRoot(root, Shape.Of(declared));
        }

        private static InvalidOperationException Refusal(Place place, string problem, string fix) =>
            new InvalidOperationException(
                $"`{place}` cannot be saved, because {problem}. {fix}, or declare the game ReplayOnly() in Describe.");

        private static InvalidOperationException Refusal(Place place, Shape shape)
        {
            var fix = place.Value is Random
                ? "Use a RandomStream in its place"
                : "Mark it [NotState] and set it again in Restored, name it in Constants() if it never changes";
            return Refusal(place, place.Value is Delegate ? "it is a delegate" : $"its type is {shape.Name}", fix);
        }

        private object SaveRoot(Place root, Shape declared)
        {
            var tree = SaveValue(root.Value, declared, null, root.ToString(), 0);
            var deep = new List<object>();
            while (moved.Count > 0)
            {
                var place = moved.Dequeue();
                deep.Add(Define(place, Shape.Of(place.Value.GetType()), null, 1));
            }
            return deep.Count == 0 ? tree : new JsonObject { { ValueKey, tree }, { DeepKey, deep } };
        }

        private object SaveValue(object value, Shape declared, Place parent, object step, int depth)
        {
            if (value == null) return null;
            var shape = declared.For(value);
            if (shape == declared && shape is ScalarShape scalar) return scalar.Save(value);
            if (parent != null && constants.TryGetValue(value, out var index))
            {
                return new JsonObject { { ConstantKey, (long)index } };
            }
            var place = new Place(parent, step, value);
            if (!shape.HasIdentity(value)) return Define(place, shape, declared, depth);

            if (ids.TryAdd(value, ids.Count))
            {
                if (!isSecondPass) isShared[value] = false;
                if (depth < MoveDepth || !(shape is RecordShape)) return Define(place, shape, declared, depth);
                moved.Enqueue(new Place(null, $"…{shape.Name}", value));
            }
            isShared[value] = true;
            return new JsonObject { { ReferenceKey, ids[value] } };
        }

        private object Define(Place place, Shape shape, Shape declared, int depth)
        {
            if (depth > MaxDepth) throw Refusal(place, "it is nested too deep", "Flatten it");
            var notes = new JsonObject();
            var content = SaveContent(place, shape, notes, depth + 1);
            if (isShared.TryGetValue(place.Value, out var shared) && shared) notes.Add(IdKey, ids[place.Value]);
            if (shape != declared || notes.Has(IdKey))
            {
                catalog.Learn(shape.Type);
                notes.Add(TypeKey, shape.Type.ToString());
            }
            if (notes.Count == 0) return content;
            notes.Add(ValueKey, content);
            return notes;
        }

        private object SaveContent(Place place, Shape shape, JsonObject notes, int depth)
        {
            if (shape is ScalarShape scalar) return scalar.Save(place.Value);
            if (!shape.CanBeSaved) throw Refusal(place, shape);
            if (shape is RecordShape record) return SaveRecord(place, record, depth);

            var collection = (CollectionShape)shape;
            var comparer = collection.OwnComparer(place.Value);
            notes.AddUnlessNull(ComparerKey, SaveValue(comparer, collection.Comparer, place, "Comparer", depth));
            var gaps = collection.Slots?.Read(place.Value);
            if (gaps?.Count > 0) notes.Add(GapsKey, gaps);
            if (place.Value is Array grid && grid.Rank > 1 && grid.Length == 0)
            {
                notes.Add(SizeKey, Enumerable.Range(0, grid.Rank).Select(grid.GetLength).ToList());
            }
            if (shape is MapShape map) return SaveMap(place, map, depth);
            return SaveList(place, (ListShape)shape, depth);
        }

        private JsonObject SaveRecord(Place place, RecordShape shape, int depth)
        {
            var fields = new JsonObject();
            foreach (var member in shape.Members)
            {
                var value = member.Field.GetValue(place.Value);
                if (member.IsDelegate && value == null) continue;
                fields.Add(member.Name, SaveValue(value, member.Shape, place, member.Name, depth));
            }
            return fields;
        }

        private JsonMap SaveMap(Place place, MapShape shape, int depth)
        {
            var entries = new JsonMap();
            foreach (var entry in MapShape.Entries(place.Value))
            {
                var key = SaveValue(entry.Key, shape.Key, place, Place.AnyItem, depth);
                entries.Add(key, SaveValue(entry.Value, shape.Value, place, key, depth));
            }
            return entries;
        }

        private List<object> SaveList(Place place, ListShape shape, int depth)
        {
            var items = new List<object>();
            var declared = shape.ItemOf(place.Value);
            foreach (var item in shape.Items(place.Value))
            {
                items.Add(item is GridShape.Row
                    ? SaveList(new Place(place, items.Count, item), (ListShape)declared, depth + 1)
                    : SaveValue(item, declared, place, items.Count, depth));
            }
            return items;
        }
    }
}
