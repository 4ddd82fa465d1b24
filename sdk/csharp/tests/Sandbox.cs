using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using Tickscope;
using Tickscope.Internal;

namespace SdkTests
{
    /// <summary>A temporary folder, with a project that serves one of the <see cref="Children"/>.</summary>
    internal sealed class Sandbox : IDisposable
    {
        public const string LastRun = "replays/last-run.ticks";

        private readonly string folder = Path.Combine(Path.GetTempPath(), $"tickscope-{Guid.NewGuid():N}");

        public Sandbox(string child = "walk")
        {
            Directory.CreateDirectory(folder);
            Write("tickscope.ron", $"(run: {JsonWriter.Plain(ChildCommand(child))})");
        }

        public RecorderOptions Options => new RecorderOptions { Folder = PathOf("replays"), Seed = 1 };

        public string PathOf(string name) => Path.Combine(folder, name);

        public string Read(string name) => File.ReadAllText(PathOf(name));

        public void Write(string name, string text) => File.WriteAllText(PathOf(name), text);

        /// <summary>Records an input script as run.ticks.</summary>
        public string Play(int status, string script, params string[] flags)
        {
            Write("inputs.txt", script);
            string[] command = { "run", "--inputs", "inputs.txt", "-o", "run.ticks" };
            return Debugger(status, command.Concat(flags).ToArray());
        }

        /// <summary>
        /// Runs a command on the project, which must end with that status, and gives all that it printed.
        /// </summary>
        public string Debugger(int status, params string[] arguments)
        {
            var program = Environment.GetEnvironmentVariable("TICKSCOPE");
            Check.That(program != null, "TICKSCOPE to name the tickscope program");
            string[] command = { Path.GetFullPath(program), "--project", "." };
            var output = Finish(Start(command.Concat(arguments).ToArray()));
            Check.That(output.Status == status, $"status {status}, not {output.Status}, after:\n{output.Text}");
            return output.Text;
        }

        public Process StartChild(string child) => Start(ChildCommand(child));

        public Process StartChildInTerminal(string child)
        {
            var command = string.Join(" ", ChildCommand(child).Select(word => $"'{word}'"));
            return Start(new[] { "env", "TERM=vt100", "script", "-qfec", $"exec {command}", "/dev/null" });
        }

        public static (int Status, string Text) Finish(Process process)
        {
            using (process)
            {
                var output = process.StandardOutput.ReadToEndAsync();
                var errors = process.StandardError.ReadToEndAsync();
                if (!process.WaitForExit(120000)) process.Kill();
                return (process.ExitCode, output.Result + errors.Result);
            }
        }

        public void Dispose() => Directory.Delete(folder, true);

        private static string[] ChildCommand(string child)
        {
            var host = Type.GetType("Mono.Runtime") == null ? new[] { "dotnet" } : new[] { "mono", "--debug" };
            return host.Concat(new[] { typeof(Sandbox).Assembly.Location, "child", child }).ToArray();
        }

        private Process Start(string[] command) => Process.Start(new ProcessStartInfo(command[0])
        {
            Arguments = string.Join(" ", command.Skip(1).Select(argument => $"\"{argument}\"")),
            WorkingDirectory = folder,
            UseShellExecute = false,
            RedirectStandardInput = true,
            RedirectStandardOutput = true,
            RedirectStandardError = true,
        });
    }
}
