// This is C# 7, which cannot say what may be null.
#pragma warning disable CS8600, CS8601, CS8602, CS8603, CS8604, CS8605, CS8618, CS8622, CS8625, CS8769

namespace Tickscope.Internal
{
    using System.Collections.Generic;
    using System.Linq;

    /// <summary>Reads what the view would have at one path, without building the rest of the view.</summary>
    internal sealed class PathReader
    {
        /// <summary>The result where the path leads nowhere.</summary>
        public static readonly object Absent = new object();

        // Compiling takes about as long as this many reads by reflection.
        private const int ReadsBeforeCompiling = 20000;

        private readonly List<object> steps;
        private readonly string[] names;
        private int numbersRead;

        /// <summary>Each step is a name or a long.</summary>
        public PathReader(List<object> steps)
        {
            this.steps = steps;
            names = steps.Select(JsonWriter.KeyText).ToArray();
        }

        /// <summary>A faster way, once the path has often led to a number. Null where there is none.</summary>
        public CompiledPath Quick { get; private set; }

        /// <summary>Whether a step may be the debugger's own spelling of a key, such as a tuple or a float.</summary>
        public bool NeedsViews =>
            steps.OfType<string>().Any(name => name.Length > 0 && "([{-0123456789".Contains(name[0]));

        public object Read(object view)
        {
            var node = Walk(view);
            var kind = Column.KindOf(node);
            if (kind != null && numbersRead < ReadsBeforeCompiling && ++numbersRead == ReadsBeforeCompiling)
            {
                Quick = CompiledPath.TryCompile(view, steps, kind);
            }
            return node;
        }

        private object Walk(object value)
        {
            var declared = value == null ? null : Shape.Of(value.GetType());
            Place parent = null;
            object step = "state";
            var depth = 0;
            for (; depth < steps.Count && value != null; depth++)
            {
                var shape = declared.For(value);
                // The view has an arrow here.
                if (shape.HasIdentity(value) && parent?.Holding(value) != null) return Absent;
                // What only the view knows: a set's order, and the name of a class.
                if ((shape as ListShape)?.IsSet == true || names[depth] == RecordShape.ClassKey) break;
                parent = new Place(parent, step, value);
                step = steps[depth];
                if (!TryStep(shape, depth, ref value, ref declared)) return Absent;
            }
            var node = value != null && declared.For(value) is ScalarShape scalar
                ? scalar.Show(value)
                : Viewer.View(value, declared, parent, step, out _);
            for (; depth < steps.Count; depth++) node = ChildOf(node, depth);
            return node;
        }

        private bool TryStep(Shape shape, int depth, ref object value, ref Shape declared)
        {
            if (shape is RecordShape record)
            {
                var member = record.Find(names[depth]);
                if (member == null || member.IsDelegate) return false;
                declared = member.Shape;
                value = member.Field.GetValue(value);
                return true;
            }
            if (shape is ListShape list && steps[depth] is long index)
            {
                var items = list.Items(value);
                if (index < 0 || index >= items.Count) return false;
                declared = list.ItemOf(value);
                value = items[(int)index];
                return true;
            }
            if (!(shape is MapShape map)) return false;
            var keys = map.Key;
            foreach (var entry in MapShape.Entries(value))
            {
                if (!(keys.For(entry.Key) is ScalarShape key) || !IsNamed(key.Show(entry.Key), depth)) continue;
                declared = map.Value;
                value = entry.Value;
                return true;
            }
            return false;
        }

        private bool IsNamed(object key, int depth) =>
            key is long ? key.Equals(steps[depth]) : JsonWriter.KeyText(key) == names[depth];

        private object ChildOf(object node, int depth)
        {
            if (node is JsonObject fields) return fields.Has(names[depth]) ? fields[names[depth]] : Absent;
            if (node is JsonMap map)
            {
                var found = map.FindIndex(entry => IsNamed(entry.Key, depth));
                return found < 0 ? Absent : map[found].Value;
            }
            return node is List<object> items && steps[depth] is long index && index >= 0 && index < items.Count
                ? items[(int)index]
                : Absent;
        }
    }
}
