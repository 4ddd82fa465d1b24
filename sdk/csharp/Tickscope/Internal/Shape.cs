// This is C# 7, which cannot say what may be null.
#pragma warning disable CS8600, CS8601, CS8602, CS8603, CS8604, CS8605, CS8618, CS8622, CS8625, CS8769

namespace Tickscope.Internal
{
    using System;
    using System.Collections;
    using System.Collections.Concurrent;
    using System.Collections.Generic;
    using System.Linq;
    using System.Runtime.CompilerServices;

    /// <summary>What reflection says of a type, worked out once.</summary>
    internal abstract class Shape
    {
        private static readonly ConcurrentDictionary<Type, Shape> Cache = new ConcurrentDictionary<Type, Shape>();

        private static readonly string[] EngineNamespaces =
            { "System", "Microsoft", "Mono", "MonoGame", "Unity", "UnityEngine", "Godot" };

        /// <summary>The framework's classes whose fields are all that there is to them.</summary>
        private static readonly string[] PlainClasses =
            { "System.Tuple`", "System.Collections.Generic.PriorityQueue`" };

        protected Shape(Type type)
        {
            Type = type;
            IsClass = !type.IsValueType;
        }

        public Type Type { get; }

        public bool IsClass { get; }

        /// <summary>Whether its parts are enough to build it again.</summary>
        public bool CanBeSaved { get; protected set; }

        /// <summary>The type as its source has it, without a namespace.</summary>
        public string Name => NameOf(Type);

        public static Shape Of(Type type) =>
            Cache.TryGetValue(type, out var shape) ? shape : Cache.GetOrAdd(type, Classify(type));

        /// <summary>Whether it belongs to the runtime, an engine or this SDK, rather than to the game.</summary>
        public static bool IsForeign(Type type) =>
            IsOurs(type) || EngineNamespaces.Contains(type.Namespace?.Split('.')[0]);

        public static bool IsOurs(Type type) =>
            type.Namespace == typeof(Scope).Namespace || type.Namespace == typeof(Shape).Namespace;

        /// <summary>The type arguments with which it implements a generic interface, or null.</summary>
        public static Type[] ArgumentsFor(Type type, Type definition) =>
            type.GetInterfaces().FirstOrDefault(own => DefinitionOf(own) == definition)?.GetGenericArguments();

        public static Type DefinitionOf(Type type) => type.IsGenericType ? type.GetGenericTypeDefinition() : type;

        /// <summary>The shape of a value in a place that is declared with this one.</summary>
        public Shape For(object value) => value.GetType() == Type ? this : Of(value.GetType());

        /// <summary>
        /// Whether it matters that two places hold this very object. Empty arrays are often shared unasked.
        /// </summary>
        public virtual bool HasIdentity(object value) => IsClass && !(value is Array array && array.Length == 0);

        /// <summary>The nearest of it and its base classes that is not the game's own.</summary>
        protected static Type ForeignBase(Type type) =>
            type == null || IsForeign(type) ? type : ForeignBase(type.BaseType);

        private static Shape Classify(Type type)
        {
            var underlying = Nullable.GetUnderlyingType(type);
            if (underlying != null) return Of(underlying);
            var scalar = ScalarShape.Find(type);
            if (scalar != null) return scalar;
            if (type == typeof(GridShape.Row) || (type.IsArray && type.GetArrayRank() > 1)) return new GridShape(type);
            if (type.IsArray) return new ListShape(type);
            if (type.IsPrimitive || type.IsPointer || IsInlineBuffer(type)) return new OpaqueShape(type);

            var foreign = ForeignBase(type);
            if (type.IsValueType || foreign == typeof(object)) return new RecordShape(type);
            if (foreign == null || type.IsInterface) return new OpaqueShape(type);
            if (PlainClasses.Any(plain => StartsWith(foreign, plain))) return new RecordShape(type);
            if (!StartsWith(foreign, "System.Collections."))
            {
                var hasOwnFields = RecordShape.FieldsOf(type, foreign).Any();
                return hasOwnFields ? (Shape)new RecordShape(type, foreign) : new OpaqueShape(type);
            }
            if (typeof(IDictionary).IsAssignableFrom(type)) return new MapShape(type);
            var isList = typeof(ICollection).IsAssignableFrom(type)
                || ArgumentsFor(type, typeof(ICollection<>)) != null;
            return isList ? (Shape)new ListShape(type) : new OpaqueShape(type);
        }

        private static bool StartsWith(Type type, string prefix) =>
            type.ToString().StartsWith(prefix, StringComparison.Ordinal);

        // Reflection reaches only the first element of these.
        private static bool IsInlineBuffer(Type type) =>
            type.IsValueType && type.CustomAttributes.Any(attribute =>
                attribute.AttributeType == typeof(UnsafeValueTypeAttribute)
                || attribute.AttributeType.Name == "InlineArrayAttribute");

        private static string NameOf(Type type)
        {
            if (type.IsArray) return $"{NameOf(type.GetElementType())}[{new string(',', type.GetArrayRank() - 1)}]";
            var name = type.Name.Split('`')[0];
            if (!type.IsGenericType) return name;
            return $"{name}<{string.Join(", ", type.GetGenericArguments().Select(NameOf))}>";
        }
    }

    /// <summary>What is not looked into: a delegate, or an object of the runtime or an engine.</summary>
    internal sealed class OpaqueShape : Shape
    {
        public OpaqueShape(Type type) : base(type)
        {
            // A seeded Random, a Type and their like have subclasses whose names differ between runtimes.
            var shown = type;
            while (IsForeign(shown) && !shown.IsVisible && shown.BaseType != null) shown = shown.BaseType;
            Label = $"<{shown.Name.Split('`')[0]}>";
        }

        public string Label { get; }
    }
}
