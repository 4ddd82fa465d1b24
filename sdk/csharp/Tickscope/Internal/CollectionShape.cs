// This is C# 7, which cannot say what may be null.
#pragma warning disable CS8600, CS8601, CS8602, CS8603, CS8604, CS8605, CS8618, CS8622, CS8625, CS8769

namespace Tickscope.Internal
{
    using System;
    using System.Collections;
    using System.Collections.Generic;
    using System.Collections.ObjectModel;
    using System.Linq;
    using System.Reflection;

    /// <summary>An array, or one of the framework's collections.</summary>
    internal abstract class CollectionShape : Shape
    {
        /// <summary>Those that can be built again, each with its method that adds an item.</summary>
        private static readonly Dictionary<Type, string> Adders = new Dictionary<Type, string>
        {
            { typeof(List<>), "Add" },
            { typeof(Collection<>), "Add" },
            { typeof(Queue<>), "Enqueue" },
            { typeof(Stack<>), "Push" },
            { typeof(LinkedList<>), "AddLast" },
            { typeof(HashSet<>), "Add" },
            { typeof(SortedSet<>), "Add" },
            { typeof(Dictionary<,>), "Add" },
            { typeof(SortedDictionary<,>), "Add" },
            { typeof(SortedList<,>), "Add" },
        };

        private readonly PropertyInfo comparer;
        private object usualComparer;

        protected CollectionShape(Type type) : base(type)
        {
            Framework = type.IsArray ? type : ForeignBase(type);
            if (Adders.TryGetValue(DefinitionOf(Framework), out var adder))
            {
                Adder = Framework.GetMethod(adder, Framework.GetGenericArguments());
                var hasOwnFields = RecordShape.FieldsOf(type, Framework).Any();
                CanBeSaved = !hasOwnFields && type.GetConstructor(Type.EmptyTypes) != null;
                comparer = Framework.GetProperty("Comparer");
                Slots = FreeSlots.Of(Framework);
            }
            CanBeSaved |= type.IsArray;
        }

        public static IEnumerable<Type> Definitions => Adders.Keys;

        /// <summary>Null unless it is a hash table.</summary>
        public FreeSlots Slots { get; }

        /// <summary>Null unless it hashes or sorts its items.</summary>
        public Shape Comparer => comparer == null ? null : Of(comparer.PropertyType);

        /// <summary>The type, or the one that the game's subclass extends.</summary>
        protected Type Framework { get; }

        protected MethodInfo Adder { get; }

        /// <summary>Null if it has the one that it would be made with.</summary>
        public object OwnComparer(object collection)
        {
            if (comparer == null) return null;
            usualComparer = usualComparer ?? comparer.GetValue(Activator.CreateInstance(Type));
            var own = comparer.GetValue(collection);
            var isFromSubclass = Type != Framework && own.GetType() == usualComparer.GetType();
            return isFromSubclass || own.Equals(usualComparer) ? null : own;
        }

        public object Create(object ownComparer) => ownComparer == null
            ? Activator.CreateInstance(Type)
            : Activator.CreateInstance(Type, ownComparer);
    }

    /// <summary>A sequence or a set.</summary>
    internal class ListShape : CollectionShape
    {
        private Shape item;

        public ListShape(Type type) : base(type)
        {
            IsSet = ArgumentsFor(type, typeof(ISet<>)) != null;
        }

        public bool IsSet { get; }

        public virtual Shape ItemOf(object list) => Item;

        public Shape Item => item ?? (item = Of(
            Type.GetElementType() ?? ArgumentsFor(Type, typeof(IEnumerable<>))?[0] ?? typeof(object)));

        public virtual IList Items(object list) => list as IList ?? ((IEnumerable)list).Cast<object>().ToList();

        /// <summary>False if it cannot be done in place.</summary>
        public virtual bool TrySet(object list, int index, object value)
        {
            if (!(list is IList items) || items.IsReadOnly) return false;
            items[index] = value;
            return true;
        }

        /// <summary>Gives a new collection the items, in the order of <see cref="Items"/>.</summary>
        public void Fill(object list, IEnumerable<object> items)
        {
            var isStack = DefinitionOf(Framework) == typeof(Stack<>);
            foreach (var value in isStack ? items.Reverse() : items) Adder.Invoke(list, new[] { value });
        }
    }

    /// <summary>A dictionary of any kind.</summary>
    internal sealed class MapShape : CollectionShape
    {
        private readonly Type[] arguments;

        public MapShape(Type type) : base(type)
        {
            arguments = ArgumentsFor(type, typeof(IDictionary<,>)) ?? new[] { typeof(object), typeof(object) };
        }

        public Shape Key => Of(arguments[0]);

        public Shape Value => Of(arguments[1]);

        public static IEnumerable<DictionaryEntry> Entries(object map)
        {
            var entries = ((IDictionary)map).GetEnumerator();
            while (entries.MoveNext()) yield return entries.Entry;
        }
    }
}
