// This is C# 7, which cannot say what may be null.
#pragma warning disable CS8600, CS8601, CS8602, CS8603, CS8604, CS8605, CS8618, CS8622, CS8625, CS8769

namespace Tickscope.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using System.Reflection;
    using System.Runtime.CompilerServices;

    /// <summary>A class or a struct, which is its fields. No property is ever called.</summary>
    internal sealed class RecordShape : Shape
    {
        /// <summary>Where a view names an object's class. No field is called so, for it is a keyword.</summary>
        public const string ClassKey = "class";

        private const BindingFlags Declared =
            BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

        private readonly Dictionary<string, Member> byName = new Dictionary<string, Member>();

        /// <param name="type">The class or struct.</param>
        /// <param name="engineBase">A base class that is not looked into, such as MonoBehaviour; or null.</param>
        public RecordShape(Type type, Type engineBase = null) : base(type)
        {
            CanBeSaved = engineBase == null;
            Members = FieldsOf(type, engineBase).Select(AddMember).ToArray();
            ClassName = type.IsDefined(typeof(CompilerGeneratedAttribute), false) ? null : Name;
        }

        public Member[] Members { get; }

        /// <summary>Null for an anonymous type.</summary>
        public string ClassName { get; }

        /// <summary>Those of base classes come first.</summary>
        public static IEnumerable<FieldInfo> FieldsOf(Type type, Type below) => type == below
            ? Enumerable.Empty<FieldInfo>()
            : FieldsOf(type.BaseType, below)
                .Concat(type.GetFields(Declared).Where(IsState).OrderBy(field => field.MetadataToken));

        public Member Find(string name) => byName.TryGetValue(name, out var member) ? member : null;

        private static bool IsState(FieldInfo field) =>
            !field.IsDefined(typeof(NonSerializedAttribute), false)
            && !field.DeclaringType.GetMember(SourceName(field), Declared)
                .Any(member => member.IsDefined(typeof(NotStateAttribute), false));

        // The compiler keeps the property Health in a field named <Health>k__BackingField.
        private static string SourceName(FieldInfo field)
        {
            var end = field.Name.IndexOf('>');
            return field.Name[0] == '<' && end > 1 ? field.Name.Substring(1, end - 1) : field.Name;
        }

        private Member AddMember(FieldInfo field)
        {
            var name = SourceName(field);
            if (DefinitionOf(Type).Namespace == "System" && name.StartsWith("m_", StringComparison.Ordinal))
            {
                name = name.Substring(2);
            }
            // A subclass may use the name of its base's private field again.
            while (byName.ContainsKey(name) || name == ClassKey) name += "_";
            return byName[name] = new Member(name, field);
        }
    }

    /// <summary>A field or an auto-property.</summary>
    internal sealed class Member
    {
        private Shape shape;

        public Member(string name, FieldInfo field)
        {
            Name = name;
            Field = field;
            IsDelegate = typeof(Delegate).IsAssignableFrom(field.FieldType);
        }

        public string Name { get; }

        public FieldInfo Field { get; }

        public bool IsDelegate { get; }

        // Found late, because a type may hold itself.
        public Shape Shape => shape ?? (shape = Shape.Of(Field.FieldType));
    }
}
