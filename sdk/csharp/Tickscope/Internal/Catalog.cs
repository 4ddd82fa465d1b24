// This is C# 7, which cannot say what may be null.
#pragma warning disable CS8600, CS8601, CS8602, CS8603, CS8604, CS8605, CS8618, CS8622, CS8625, CS8769

namespace Tickscope.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using System.Reflection;

    /// <summary>
    /// All that saved data may name: the game's constants, and the types that its state can hold. Those are found
    /// from its declarations, so data never makes the runtime look a type up.
    /// </summary>
    internal sealed class Catalog
    {
        private readonly List<Type> roots;
        private readonly Assembly home;
        private Dictionary<string, Type> types;

        public Catalog(Assembly home, IEnumerable<Type> roots, IEnumerable<object> constants)
        {
            this.home = home;
            this.roots = roots.Concat(ScalarShape.Types).ToList();
            Constants = new List<object>
            {
                StringComparer.Ordinal,
                StringComparer.OrdinalIgnoreCase,
                StringComparer.InvariantCulture,
                StringComparer.InvariantCultureIgnoreCase,
            };
            Constants.AddRange(constants);
        }

        /// <summary>Objects that are saved as their place in this list.</summary>
        public List<object> Constants { get; }

        private Dictionary<string, Type> Types
        {
            get
            {
                if (types != null) return types;
                types = new Dictionary<string, Type>();
                roots.ForEach(Add);
                return types;
            }
        }

        /// <summary>Adds a type that a running state holds. Another process may not come to know it.</summary>
        public void Learn(Type type)
        {
            if (!Types.ContainsKey(type.ToString())) Add(type);
        }

        /// <summary>By its full name, or by the short one that a view shows. Null if none fits the place.</summary>
        public Shape Find(string name, Shape declared)
        {
            var named = Types.TryGetValue(name, out var exact)
                ? new[] { exact }
                : Types.Values.Where(type => type.Name == name);
            return named.Where(declared.Type.IsAssignableFrom).Select(Shape.Of).FirstOrDefault();
        }

        /// <summary>The framework's first choice for an interface such as IList, or null.</summary>
        public static Type UsualCollection(Type type) => CollectionsFor(type).FirstOrDefault(type.IsAssignableFrom);

        private static IEnumerable<Type> DeclaredIn(Assembly assembly)
        {
            try
            {
                return assembly.GetTypes();
            }
            catch (ReflectionTypeLoadException partly)
            {
                // The rest need a library that only the engine has.
                return partly.Types.OfType<Type>();
            }
        }

        /// <summary>A generic subtype with its base's type arguments, or null if those do not suit it.</summary>
        private static Type Close(Type definition, Type baseType)
        {
            var ancestors = new List<Type>(definition.GetInterfaces());
            for (var own = definition.BaseType; own != null; own = own.BaseType) ancestors.Add(own);
            var takesThemAsTheyAre = ancestors.Any(own => Shape.DefinitionOf(own) == Shape.DefinitionOf(baseType)
                && own.GetGenericArguments().SequenceEqual(definition.GetGenericArguments()));
            try
            {
                return takesThemAsTheyAre ? definition.MakeGenericType(baseType.GetGenericArguments()) : null;
            }
            catch (ArgumentException)
            {
                return null;
            }
        }

        private void Add(Type type)
        {
            var shape = Shape.Of(type);
            if (!types.TryAdd(shape.Type.ToString(), shape.Type)) return;
            var parts = shape is RecordShape record
                ? record.Members.Where(member => !member.IsDelegate).Select(member => member.Field.FieldType)
                : PartsOf(shape).Where(part => part != null).Select(part => part.Type);
            foreach (var part in parts.Concat(Implementations(shape.Type))) Add(part);
        }

        private static Shape[] PartsOf(Shape shape)
        {
            if (shape is ListShape list) return new[] { list.Item, list.Comparer };
            if (shape is MapShape map) return new[] { map.Key, map.Value, map.Comparer };
            return Array.Empty<Shape>();
        }

        private IEnumerable<Type> Implementations(Type type)
        {
            var isForeign = Shape.IsForeign(type);
            if (type.IsSealed || (isForeign && !type.IsInterface)) return Enumerable.Empty<Type>();
            var assemblies = isForeign ? new[] { home } : new[] { home, type.Assembly }.Distinct();
            var candidates = assemblies.SelectMany(DeclaredIn)
                .Where(own => !Shape.IsForeign(own))
                .Select(own => own.ContainsGenericParameters ? Close(own, type) : own);
            return candidates.Concat(CollectionsFor(type)).Where(type.IsAssignableFrom);
        }

        private static IEnumerable<Type> CollectionsFor(Type type)
        {
            if (!type.IsGenericType || !Shape.IsForeign(type)) return Enumerable.Empty<Type>();
            var arguments = type.GetGenericArguments();
            var collections = CollectionShape.Definitions
                .Where(definition => definition.GetGenericArguments().Length == arguments.Length)
                .Select(definition => definition.MakeGenericType(arguments));
            return collections.Append(arguments[0].MakeArrayType());
        }
    }
}
