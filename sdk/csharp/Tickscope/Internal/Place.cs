// This is C# 7, which cannot say what may be null.
#pragma warning disable CS8600, CS8601, CS8602, CS8603, CS8604, CS8605, CS8618, CS8622, CS8625, CS8769

namespace Tickscope.Internal
{
    using System.Collections.Generic;
    using System.Runtime.CompilerServices;
    using System.Text.RegularExpressions;

    /// <summary>Where a walk through the state is: a value, and the way to it.</summary>
    internal sealed class Place
    {
        /// <summary>The step to a set's element or a map's key, which no path can take.</summary>
        public static readonly object AnyItem = new object();

        private readonly object step;

        /// <summary>The step is a field's name, an index, or a map's key as JSON. The root's is its name.</summary>
        public Place(Place parent, object step, object value)
        {
            this.step = step;
            Parent = parent;
            Value = value;
            Depth = parent == null ? 0 : parent.Depth + 1;
        }

        public Place Parent { get; }

        public object Value { get; }

        public int Depth { get; }

        /// <summary>The place, at this one or above it, that holds that very object; or null.</summary>
        public Place Holding(object value)
        {
            var place = this;
            while (place != null && !ReferenceEquals(place.Value, value)) place = place.Parent;
            return place;
        }

        /// <summary>The path as a condition has it.</summary>
        public override string ToString()
        {
            if (Parent == null) return (string)step;
            var isName = step is string name && Regex.IsMatch(name, @"^[^\W\d]\w*$");
            if (!isName) return $"{Parent}[{(step == AnyItem ? "*" : JsonWriter.Plain(step))}]";
            return Depth == 1 && Parent.step.Equals("state") ? (string)step : $"{Parent}.{step}";
        }
    }

    /// <summary>Tells objects apart whatever their Equals says.</summary>
    internal sealed class ByIdentity : IEqualityComparer<object>
    {
        public static readonly ByIdentity Comparer = new ByIdentity();

        bool IEqualityComparer<object>.Equals(object first, object second) => ReferenceEquals(first, second);

        public int GetHashCode(object value) => RuntimeHelpers.GetHashCode(value);
    }
}
