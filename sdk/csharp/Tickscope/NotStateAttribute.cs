namespace Tickscope
{
    using System;

    /// <summary>
    /// Leaves a member out of views and saves, as <see cref="NonSerializedAttribute"/> does for a field.
    /// </summary>
    [AttributeUsage(AttributeTargets.Field | AttributeTargets.Property | AttributeTargets.Event)]
    public sealed class NotStateAttribute : Attribute { }
}
