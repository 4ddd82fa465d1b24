// This is C# 7, which cannot say what may be null.
#pragma warning disable CS8600, CS8601, CS8602, CS8603, CS8604, CS8605, CS8618, CS8622, CS8625, CS8769

namespace Tickscope.Internal
{
    using System;
    using System.Collections;
    using System.Collections.Generic;
    using System.Linq;
    using System.Reflection;
    using System.Runtime.CompilerServices;

    /// <summary>
    /// Builds objects from what <see cref="Saver"/> wrote, or from a level or tuning that a person did.
    /// </summary>
    internal sealed class Loader
    {
        private static readonly JsonObject NoNotes = new JsonObject();

        private readonly Catalog catalog;
        private readonly Dictionary<long, JsonObject> definitions = new Dictionary<long, JsonObject>();
        private readonly Dictionary<long, object> shared = new Dictionary<long, object>();

        // An object is made at once and filled later, which suits cycles and long chains.
        private readonly Queue<Action> unfilled = new Queue<Action>();

        // Tables are filled last, when their keys can be hashed and compared.
        private readonly Stack<Action> tables = new Stack<Action>();

        /// <summary>Null for a saved state, which is whole. Other data may leave fields to a constructor.</summary>
        private readonly Action<string> warn;

        private Loader(Catalog catalog, Action<string> warn)
        {
            this.catalog = catalog;
            this.warn = warn;
        }

        /// <summary>Runs no constructor, for one might draw a random number or count its instances.</summary>
        public static object Restore(object tree, Type type, Catalog catalog) =>
            new Loader(catalog, null).LoadRoot(tree, type, "state");

        public static object Read(object tree, Type type, string name, Catalog catalog, Action<string> warn) =>
            new Loader(catalog, warn).LoadRoot(tree, type, name);

        private static bool IsBadData(Exception error) =>
            error is FormatException || error is OverflowException || error is InvalidCastException
            || error is ArgumentException || error is InvalidOperationException || error is MissingMethodException
            || error is IndexOutOfRangeException || error is TargetInvocationException;

        private static MisfitException Misfit(Place place, string needs)
        {
            var given = JsonWriter.Plain(place.Value);
            if (given.Length > 60) given = given.Remove(60) + "…";
            return new MisfitException($"`{place}` needs {needs}, not {given}");
        }

        private static List<int> Integers(List<object> nodes) => nodes.ConvertAll(node => checked((int)(long)node));

        private object LoadRoot(object tree, Type type, string name)
        {
            FindDefinitions(tree);
            if (tree is JsonObject root && root.Has(Saver.DeepKey)) tree = root[Saver.ValueKey];
            try
            {
                var value = LoadInto(type, tree, null, name);
                while (unfilled.Count > 0) unfilled.Dequeue()();
                while (tables.Count > 0) tables.Pop()();
                return value;
            }
            catch (Exception error) when (IsBadData(error))
            {
                throw new MisfitException($"`{name}` does not fit the game: {error.GetBaseException().Message}");
            }
        }

        private void FindDefinitions(object node)
        {
            if (node is JsonObject fields)
            {
                if (fields[Saver.IdKey] is long id) definitions[id] = fields;
                foreach (var field in fields) FindDefinitions(field.Value);
            }
            else if (node is JsonMap map)
            {
                foreach (var entry in map)
                {
                    FindDefinitions(entry.Key);
                    FindDefinitions(entry.Value);
                }
            }
            else if (node is List<object> items)
            {
                items.ForEach(FindDefinitions);
            }
        }

        // Reflection would quietly turn a null into a zero.
        private object LoadInto(Type type, object node, Place parent, object step)
        {
            var shape = Shape.Of(type);
            var canBeNull = !type.IsValueType || Nullable.GetUnderlyingType(type) != null;
            if (node != null || canBeNull) return Load(node, shape, parent, step);
            throw Misfit(new Place(parent, step, null), (shape as ScalarShape)?.Needs ?? "an object");
        }

        private object Load(object node, Shape declared, Place parent, object step)
        {
            if (node == null) return null;
            var place = new Place(parent, step, node);
            if (!(node is JsonObject fields)) return Build(place, declared, NoNotes);
            if (fields[Saver.ConstantKey] is long index)
            {
                var constant = catalog.Constants.ElementAtOrDefault((int)index);
                return declared.Type.IsInstanceOfType(constant) ? constant : throw Misfit(place, "a known constant");
            }
            if ((fields[Saver.ReferenceKey] ?? fields[Saver.IdKey]) is long id)
            {
                if (shared.TryGetValue(id, out var known)) return known;
                // Taken out, so that a definition which needs itself is an error and not a loop.
                if (!definitions.Remove(id, out fields)) throw Misfit(place, "an object that was saved");
                return shared[id] = Unwrap(fields, declared, parent, step);
            }
            if (fields.Has(Saver.ValueKey)) return Unwrap(fields, declared, parent, step);
            var name = declared is MapShape ? null : fields[RecordShape.ClassKey];
            return Build(place, Resolve(name, declared, place), NoNotes);
        }

        private object Unwrap(JsonObject notes, Shape declared, Place parent, object step)
        {
            var place = new Place(parent, step, notes[Saver.ValueKey]);
            return Build(place, Resolve(notes[Saver.TypeKey], declared, place), notes);
        }

        private Shape Resolve(object name, Shape declared, Place place)
        {
            if (!(name is string text)) return declared;
            return catalog.Find(text, declared) ?? throw new MisfitException(
                $"`{place}` has the class {text}, which is no {declared.Name} that the game declares. "
                + "If it should be, name it with Holds<T>() in the GameSpec.");
        }

        private object Build(Place place, Shape shape, JsonObject notes)
        {
            if (shape is ScalarShape scalar) return BuildScalar(place, scalar);
            var isLoose = shape.Type == typeof(object) && !(place.Value is JsonObject);
            if (isLoose || shape.Type.IsAbstract) return BuildUndeclared(place, shape);
            if (!shape.CanBeSaved) throw Misfit(place, "null");
            if (shape is RecordShape record) return BuildRecord(place, record);
            if (shape is MapShape map) return BuildMap(place, map, notes);
            var nodes = place.Value as List<object> ?? throw Misfit(place, "a list");
            if (shape.Type.IsArray) return BuildArray(place, (ListShape)shape, notes);
            return BuildList(place, nodes, (ListShape)shape, notes);
        }

        private static object BuildScalar(Place place, ScalarShape shape)
        {
            try
            {
                return shape.Load(place.Value ?? throw new FormatException());
            }
            catch (Exception error) when (IsBadData(error))
            {
                throw Misfit(place, shape.Needs);
            }
        }

        // A person's JSON names no types, so an interface gets the usual collection.
        private object BuildUndeclared(Place place, Shape declared)
        {
            var isScalar = !(place.Value is IList);
            if (isScalar && declared.Type.IsInstanceOfType(place.Value)) return place.Value;
            var usual = Catalog.UsualCollection(declared.Type);
            return usual != null
                ? Build(place, Shape.Of(usual), NoNotes)
                : throw Misfit(place, $"an object whose `{RecordShape.ClassKey}` names a kind of {declared.Name}");
        }

        private object BuildRecord(Place place, RecordShape shape)
        {
            var fields = place.Value as JsonObject ?? throw Misfit(place, "an object");
            var hasDefaults = warn != null && shape.Type.GetConstructor(Type.EmptyTypes) != null;
            var record = hasDefaults
                ? Activator.CreateInstance(shape.Type)
                : RuntimeHelpers.GetUninitializedObject(shape.Type);
            // A struct is copied into its owner, so it must be whole by then.
            if (shape.IsClass) unfilled.Enqueue(() => FillRecord(record, fields, shape, place));
            else FillRecord(record, fields, shape, place);
            return record;
        }

        private void FillRecord(object record, JsonObject fields, RecordShape shape, Place place)
        {
            foreach (var field in fields)
            {
                var member = shape.Find(field.Key);
                if (member != null)
                {
                    var value = LoadInto(member.Field.FieldType, field.Value, place, field.Key);
                    member.Field.SetValue(record, value);
                }
                else if (field.Key != RecordShape.ClassKey)
                {
                    var stray = new Place(place, field.Key, null);
                    var hint = Hints.Choices(field.Key, shape.Members.Select(known => known.Name));
                    warn?.Invoke($"`{stray}` is ignored: {shape.Name} has no such field. {hint}");
                }
            }
        }

        private Array BuildArray(Place place, ListShape shape, JsonObject notes)
        {
            var size = Integers(notes.List(Saver.SizeKey));
            if (size.Count > 0 && !size.Contains(0)) throw Misfit(place, "its items");
            var row = place.Value as List<object>;
            for (; size.Count < shape.Type.GetArrayRank(); row = row?.FirstOrDefault() as List<object>)
            {
                size.Add(row?.Count ?? 0);
            }
            var array = Array.CreateInstance(shape.Type.GetElementType(), size.ToArray());
            unfilled.Enqueue(() => FillArray(array, shape, place));
            return array;
        }

        private void FillArray(object array, ListShape shape, Place place)
        {
            var items = shape.Items(array);
            var declared = shape.ItemOf(array);
            var nodes = place.Value as List<object>;
            if (nodes?.Count != items.Count) throw Misfit(place, $"a list of {items.Count}");
            for (var index = 0; index < nodes.Count; index++)
            {
                if (declared.Type == typeof(GridShape.Row))
                {
                    FillArray(items[index], (ListShape)declared, new Place(place, index, nodes[index]));
                }
                else
                {
                    shape.TrySet(array, index, Load(nodes[index], declared, place, index));
                }
            }
        }

        private object BuildList(Place place, List<object> nodes, ListShape shape, JsonObject notes)
        {
            var list = CreateCollection(place, shape, notes, nodes.Count);
            unfilled.Enqueue(() =>
            {
                var items = nodes.Select((node, index) => Load(node, shape.Item, place, index)).ToList();
                if (shape.IsSet) tables.Push(() => shape.Fill(list, items));
                else shape.Fill(list, items);
            });
            return list;
        }

        private IDictionary BuildMap(Place place, MapShape shape, JsonObject notes)
        {
            var entries = place.Value is JsonObject fields
                ? fields.ConvertAll(field => new KeyValuePair<object, object>(field.Key, field.Value))
                : place.Value as JsonMap ?? throw Misfit(place, "an object");
            var map = (IDictionary)CreateCollection(place, shape, notes, entries.Count);
            unfilled.Enqueue(() =>
            {
                var keys = entries.ConvertAll(entry => Load(entry.Key, shape.Key, place, Place.AnyItem));
                var values = entries.ConvertAll(entry => Load(entry.Value, shape.Value, place, entry.Key));
                tables.Push(() =>
                {
                    for (var index = 0; index < keys.Count; index++) map.Add(keys[index], values[index]);
                });
            });
            return map;
        }

        private object CreateCollection(Place place, CollectionShape shape, JsonObject notes, int count)
        {
            var comparer = shape.Comparer == null
                ? null
                : Load(notes[Saver.ComparerKey], shape.Comparer, place, "Comparer");
            var collection = shape.Create(comparer);
            var gaps = Integers(notes.List(Saver.GapsKey));
            if (gaps.Count > 0) shape.Slots?.Reserve(collection, count, gaps);
            return collection;
        }
    }
}
