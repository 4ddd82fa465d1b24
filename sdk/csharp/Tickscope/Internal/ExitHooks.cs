// This is C# 7, which cannot say what may be null.
#pragma warning disable CS8600, CS8601, CS8602, CS8603, CS8604, CS8605, CS8618, CS8622, CS8625, CS8769

namespace Tickscope.Internal
{
    using System;

    /// <summary>
    /// Calls back when the process may be about to end: with the unhandled exception, or else with null.
    /// </summary>
    internal sealed class ExitHooks : IDisposable
    {
        private readonly Action<Exception> ending;
        private readonly bool hasConsole = true;

        public ExitHooks(Action<Exception> ending)
        {
            this.ending = ending;
            AppDomain.CurrentDomain.ProcessExit += OnExit;
            AppDomain.CurrentDomain.UnhandledException += OnUnhandled;
            try
            {
                Console.CancelKeyPress += OnExit;
            }
            catch (NotSupportedException)
            {
                hasConsole = false;
            }
        }

        public void Dispose()
        {
            AppDomain.CurrentDomain.ProcessExit -= OnExit;
            AppDomain.CurrentDomain.UnhandledException -= OnUnhandled;
            if (hasConsole) Console.CancelKeyPress -= OnExit;
        }

        private void OnExit(object sender, EventArgs details) => ending(null);

        private void OnUnhandled(object sender, UnhandledExceptionEventArgs details) =>
            ending(details.ExceptionObject as Exception);
    }
}
