// This is C# 7, which cannot say what may be null.
#pragma warning disable CS8600, CS8601, CS8602, CS8603, CS8604, CS8605, CS8618, CS8622, CS8625, CS8769

namespace Tickscope.Internal
{
    using System;
    using System.Collections;
    using System.Collections.Generic;
    using System.Linq;
    using System.Text.RegularExpressions;

    /// <summary>
    /// Sets the value at a path of the view, in the objects themselves, so that all who share them see it.
    /// </summary>
    internal sealed class StateEditor
    {
        private const string Quoted = @"""(?:[^""\\]|\\.)*""";
        private const string Step = @"\.?(?<key>[^.\[\]]+)|\[(?:(?<id>\w+)=)?(?<key>" + Quoted + @"|[^\]]*)\]";

        private readonly string path;
        private readonly List<Match> steps;
        private readonly Func<Type, object> build;

        private StateEditor(string path, Func<Type, object> build)
        {
            this.path = path;
            this.build = build;
            steps = Regex.Matches(path, Step).Cast<Match>().ToList();
        }

        /// <param name="state">The state, which is changed.</param>
        /// <param name="path">Such as <c>Units[Id=7].Health</c>.</param>
        /// <param name="build">Makes the new value, given the type of its place.</param>
        public static object Set(object state, string path, Func<Type, object> build) =>
            new StateEditor(path, build).Edit(state, state.GetType(), 0);

        private static string TextOf(object value) => JsonWriter.KeyText(Viewer.View(value));

        private static bool HasId(object item, string field, string id)
        {
            var member = item == null ? null : (Shape.Of(item.GetType()) as RecordShape)?.Find(field);
            return member != null && TextOf(member.Field.GetValue(item)) == id;
        }

        // It returns the value, which the caller puts back, because a struct is edited in a copy.
        private object Edit(object value, Type declared, int depth)
        {
            if (depth == steps.Count)
            {
                var isLoose = value != null && !declared.IsValueType && Shape.Of(value.GetType()) is ScalarShape;
                return build(isLoose ? value.GetType() : declared);
            }
            var key = steps[depth].Groups["key"].Value;
            if (key.StartsWith('"')) key = (string)JsonReader.Parse(key);
            var shape = value == null ? null : Shape.Of(value.GetType());
            if (shape is RecordShape record) EditField(value, record.Find(key) ?? throw Missing(), depth);
            else if (shape is MapShape map) EditEntry((IDictionary)value, map, key, depth);
            else if (shape is ListShape list) EditItem(value, list, key, depth);
            else throw Missing();
            return value;
        }

        private void EditField(object record, Member member, int depth) =>
            member.Field.SetValue(record, Edit(member.Field.GetValue(record), member.Field.FieldType, depth + 1));

        private void EditEntry(IDictionary map, MapShape shape, string text, int depth)
        {
            var key = map.Keys.Cast<object>().FirstOrDefault(own => TextOf(own) == text) ?? throw Missing();
            var edited = Edit(map[key], shape.Value.Type, depth + 1);
            if (ReferenceEquals(edited, map[key])) return;
            map[key] = map.IsReadOnly ? throw Fixed(shape) : edited;
        }

        private void EditItem(object list, ListShape shape, string key, int depth)
        {
            var items = shape.Items(list).Cast<object>().ToList();
            var idField = steps[depth].Groups["id"];
            // A view sorts a set, so an index into it is no index into these items.
            if (shape.IsSet && !idField.Success) throw Fixed(shape);
            var index = idField.Success ? items.FindIndex(own => HasId(own, idField.Value, key))
                : int.TryParse(key, out var number) ? number : -1;
            if (index < 0 || index >= items.Count) throw Missing();

            var item = items[index];
            var declared = shape.ItemOf(list);
            if (item is GridShape.Row && depth + 1 == steps.Count) throw Fixed(shape);
            var edited = Edit(item, declared.Type, depth + 1);
            var isEditedInPlace = ReferenceEquals(edited, item) && declared.For(item ?? list).IsClass;
            if (!isEditedInPlace && !shape.TrySet(list, index, edited)) throw Fixed(shape);
        }

        private MisfitException Missing() => new MisfitException($"the state has no `{path}`");

        private MisfitException Fixed(Shape shape) =>
            new MisfitException($"`{path}` cannot be set by itself. Set the whole {shape.Name}.");
    }
}
