namespace Tickscope.Internal
{
    using System;

    /// <summary>
    /// Data from the debugger does not fit the game. That is an error to report, and not the game's fault.
    /// </summary>
    internal sealed class MisfitException : Exception
    {
        public MisfitException(string message) : base(message) { }
    }
}
