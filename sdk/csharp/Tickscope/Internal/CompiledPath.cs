// This is C# 7, which cannot say what may be null.
#pragma warning disable CS8600, CS8601, CS8602, CS8603, CS8604, CS8605, CS8618, CS8622, CS8625, CS8769

namespace Tickscope.Internal
{
    using System;
    using System.Collections;
    using System.Collections.Generic;
    using System.Linq.Expressions;
    using System.Runtime.CompilerServices;

    /// <summary>
    /// Code that reads a number through fields and lists, with no reflection and no boxing. It expects the classes
    /// that it met when it was compiled, and gives NaN on meeting anything else.
    /// </summary>
    internal sealed class CompiledPath
    {
        private static readonly Expression NotANumber = Expression.Constant(double.NaN);

        private readonly LabelTarget exit = Expression.Label(typeof(double));
        private readonly List<ParameterExpression> variables = new List<ParameterExpression>();
        private readonly List<Expression> body = new List<Expression>();

        private CompiledPath(string kind) => Kind = kind;

        /// <summary>The protocol's name for the kind of number.</summary>
        public string Kind { get; }

        public Func<object, double> Read { get; private set; }

        /// <summary>Follows a path that leads to a number in this view. Null if it takes any other way there.</summary>
        public static CompiledPath TryCompile(object view, List<object> steps, string kind)
        {
            if (!RuntimeFeature.IsDynamicCodeSupported) return null;
            var path = new CompiledPath(kind);
            var root = Expression.Parameter(typeof(object));
            var number = path.Follow(view, root, steps);
            if (number == null || !number.Type.IsPrimitive) return null;
            path.body.Add(Expression.Label(path.exit, Expression.Convert(number, typeof(double))));
            var code = Expression.Block(path.variables, path.body);
            path.Read = Expression.Lambda<Func<object, double>>(code, root).Compile();
            return path;
        }

        private Expression Follow(object value, Expression access, List<object> steps)
        {
            foreach (var step in steps)
            {
                var shape = Shape.Of(value.GetType());
                var owner = Narrow(access, shape.Type);
                var member = (shape as RecordShape)?.Find(JsonWriter.KeyText(step));
                if (member != null)
                {
                    access = Expression.Field(owner, member.Field);
                    value = member.Field.GetValue(value);
                }
                else if (step is long index && IsIndexable(shape))
                {
                    access = ItemOf(owner, (int)index);
                    value = ((IList)value)[(int)index];
                }
                else
                {
                    return null;
                }
            }
            return Narrow(access, value.GetType());
        }

        private static bool IsIndexable(Shape shape) =>
            shape.Type.IsArray ? !(shape is GridShape) : Shape.DefinitionOf(shape.Type) == typeof(List<>);

        private ParameterExpression Narrow(Expression access, Type type)
        {
            if (access.Type.IsValueType && access.Type != type) access = Expression.Convert(access, typeof(object));
            if (!access.Type.IsValueType) Require(Expression.TypeEqual(access, type));
            var variable = Expression.Variable(type);
            body.Add(Expression.Assign(variable, Expression.Convert(access, type)));
            // The view does not follow a cycle.
            foreach (var ancestor in variables.FindAll(earlier => earlier.Type == type && !type.IsValueType))
            {
                Require(Expression.ReferenceNotEqual(variable, ancestor));
            }
            variables.Add(variable);
            return variable;
        }

        private Expression ItemOf(Expression list, int position)
        {
            var index = Expression.Constant(position);
            Require(Expression.LessThan(index, Expression.Property(list, list.Type.IsArray ? "Length" : "Count")));
            if (list.Type.IsArray) return Expression.ArrayIndex(list, index);
            return Expression.Property(list, "Item", index);
        }

        private void Require(Expression condition) =>
            body.Add(Expression.IfThen(Expression.Not(condition), Expression.Return(exit, NotANumber)));
    }
}
