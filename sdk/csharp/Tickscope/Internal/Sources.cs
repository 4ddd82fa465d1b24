// This is C# 7, which cannot say what may be null.
#pragma warning disable CS8600, CS8601, CS8602, CS8603, CS8604, CS8605, CS8618, CS8622, CS8625, CS8769

namespace Tickscope.Internal
{
    using System;
    using System.Collections.Concurrent;
    using System.Diagnostics;
    using System.IO;
    using System.Linq;
    using System.Reflection;

    /// <summary>Places in the game's code. No absolute path leaves here, because sessions are passed around.</summary>
    internal static class Sources
    {
        private const int MaxFrames = 50;

        // Taken early, for a game may change its working folder.
        private static readonly string ProjectFolder = Directory.GetCurrentDirectory();

        private static readonly ConcurrentDictionary<string, string> RelativePaths =
            new ConcurrentDictionary<string, string>();

        /// <summary>Fixes the project's folder as the one that the process is in now.</summary>
        public static void Anchor() => GC.KeepAlive(ProjectFolder);

        public static object[] Site(string file, int line) =>
            new object[] { file == null ? "unknown" : RelativePaths.GetOrAdd(file, Relative), line, 1 };

        /// <summary>The game's innermost line on the stack, for where the compiler cannot pass it.</summary>
        public static object[] SiteOfCaller()
        {
            // Finding a line is slow, so it is done for one frame at a time.
            for (var depth = 1; ; depth++)
            {
                var frame = new StackFrame(depth, true);
                if (frame.GetMethod() == null) return Site(null, 0);
                if (IsPlaced(frame)) return Site(frame.GetFileName(), frame.GetFileLineNumber());
            }
        }

        /// <summary>The protocol's form of an exception.</summary>
        public static JsonObject Fault(Exception error)
        {
            // What a static constructor or a task threw says more than its wrapper.
            while (error.InnerException != null && IsWrapper(error)) error = error.InnerException;
            var fault = new JsonObject { { "message", Summary(error) } };
            fault.AddUnlessNull("location", Frames(error).Where(IsPlaced).Select(Location).FirstOrDefault());
            var stack = Stack(error);
            for (var cause = error.InnerException; cause != null; cause = cause.InnerException)
            {
                stack += $"\ncaused by {Summary(cause)}\n{Stack(cause)}";
            }
            fault.Add("stack", stack.Trim());
            return fault;
        }

        public static string Summary(Exception error) =>
            $"{error.GetType().Name}: {WithoutFolders(error.Message)}";

        private static string WithoutFolders(string text)
        {
            var home = Environment.GetFolderPath(Environment.SpecialFolder.UserProfile);
            var separator = Path.DirectorySeparatorChar;
            text = text.Replace(ProjectFolder + separator, "");
            return home.Length > 1 ? text.Replace(home + separator, "~" + separator) : text;
        }

        private static bool IsWrapper(Exception error) =>
            error is TypeInitializationException || error is TargetInvocationException || error is AggregateException;

        private static StackFrame[] Frames(Exception error) =>
            new StackTrace(error, true).GetFrames() ?? Array.Empty<StackFrame>();

        private static string Stack(Exception error) =>
            string.Join("\n", Frames(error).Where(IsWorthShowing).Take(MaxFrames).Select(Describe));

        private static string Describe(StackFrame frame)
        {
            var method = frame.GetMethod();
            var name = $"at {method.DeclaringType.Name}.{method.Name}";
            return IsPlaced(frame) ? $"{name} ({Location(frame)})" : name;
        }

        private static string Location(StackFrame frame) =>
            $"{Relative(frame.GetFileName())}:{frame.GetFileLineNumber()}";

        private static bool IsWorthShowing(StackFrame frame)
        {
            var type = frame.GetMethod()?.DeclaringType;
            return type != null && !Shape.IsOurs(type);
        }

        private static bool IsPlaced(StackFrame frame)
        {
            var type = frame.GetMethod()?.DeclaringType;
            var hasLine = frame.GetFileName() != null && frame.GetFileLineNumber() > 0;
            return hasLine && type != null && !Shape.IsForeign(type);
        }

        private static string Relative(string file)
        {
            if (Path.IsPathRooted(file) && Path.GetPathRoot(file) == Path.GetPathRoot(ProjectFolder))
            {
                var relative = Path.GetRelativePath(ProjectFolder, file).Replace('\\', '/');
                // A folder near the project's is fine, but not a way round by the root.
                var stepsUp = relative.Split('/').Count(part => part == "..");
                var stepsToRoot = ProjectFolder.Count(letter => letter == Path.DirectorySeparatorChar);
                if (stepsUp < stepsToRoot && (stepsUp == 0 || File.Exists(file))) return relative;
            }
            var parts = file.Split('/', '\\');
            var isAbsolute = parts[0].Length == 0 || parts[0].EndsWith(':');
            return isAbsolute ? parts[parts.Length - 1] : string.Join("/", parts);
        }
    }
}
