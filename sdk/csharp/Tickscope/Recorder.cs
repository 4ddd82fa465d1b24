// This is C# 7, which cannot say what may be null.
#pragma warning disable CS8600, CS8601, CS8602, CS8603, CS8604, CS8605, CS8618, CS8622, CS8625, CS8769

namespace Tickscope
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using System.Threading;
    using Tickscope.Internal;

    /// <summary>
    /// Plays a game in its own loop, and writes a recording that the debugger can replay and verify. Set
    /// <see cref="Input"/>, call <see cref="Step()"/> once a tick, and show <see cref="State"/>.
    /// </summary>
    /// <typeparam name="TState">The game's state.</typeparam>
    public sealed class Recorder<TState> : IDisposable where TState : class
    {
        private static readonly TimeSpan PatienceAtExit = TimeSpan.FromSeconds(1);

        // An exit may come on another thread, in the middle of a step.
        private readonly object gate = new object();

        private readonly Run run;
        private readonly LiveInput[] live;
        private readonly JsonObject[] rounded;
        private readonly TickInput[] inputs;
        private readonly SettingsWatch settings;
        private readonly Action step;

        // Both are null unless it is recording.
        private readonly Recording recording;
        private readonly ExitHooks hooks;

        private bool isInGame;
        private bool isDisposed;

        /// <summary>Creates the game, with its level and tuning as they are now, and begins the recording.</summary>
        public Recorder(Simulation<TState> game, RecorderOptions options = null)
        {
            options = options ?? new RecorderOptions();
            var definition = new Definition(game);
            var spec = definition.Spec;
            var players = options.Players ?? spec.FewestPlayers;
            if (players < spec.FewestPlayers || players > spec.MostPlayers)
            {
                var allowed = $"{spec.FewestPlayers} to {spec.MostPlayers}";
                throw new ArgumentException($"The game is for {allowed} players, not {players}.");
            }
            run = new Run(definition, options.Seed ?? BitConverter.ToUInt32(Guid.NewGuid().ToByteArray(), 0), players);
            live = Enumerable.Range(0, players).Select(player => new LiveInput(spec, player)).ToArray();
            rounded = new JsonObject[players];
            inputs = new TickInput[players];
            settings = new SettingsWatch(definition);
            step = () => run.Step(inputs);
            if (options.IsRecording)
            {
                recording = new Recording(run, options.Folder, options.Warn);
                hooks = new ExitHooks(OnExit);
            }
            try
            {
                Play(run.Create);
            }
            catch
            {
                Dispose();
                throw;
            }
        }

        /// <summary>The state after the last tick. Change it only in the game's <c>Step</c>.</summary>
        public TState State => (TState)run.State;

        /// <summary>How many ticks have been played.</summary>
        public long Tick => run.Tick;

        /// <summary>
        /// Whether a step has thrown. Later ones do nothing, for an engine logs an exception and goes on.
        /// </summary>
        public bool HasCrashed { get; private set; }

        /// <summary>The first player's input.</summary>
        public LiveInput Input => live[0];

        /// <summary>Each player's input.</summary>
        public IReadOnlyList<LiveInput> Inputs => live;

        /// <summary>Writes down the inputs, and then plays one tick. An exception is recorded, and thrown on.</summary>
        public void Step() => Advance(null);

        /// <summary>The same for a tick of that many seconds, in a game with raw input.</summary>
        public void Step(double deltaTime)
        {
            run.Game.Spec.RequireRawInput("a time step that varies");
            Advance(deltaTime);
        }

        /// <summary>
        /// Marks this tick, and saves the run so far as <c>bug-N.ticks</c>. Call it when F8 is pressed.
        /// </summary>
        /// <param name="note">What went wrong.</param>
        /// <param name="screenshot">By default the game's own picture, if it draws one.</param>
        /// <returns>The file's path, or null if none was written.</returns>
        public string Report(string note = "Reported with F8", Pixels screenshot = null)
        {
            lock (gate)
            {
                RequireBetweenTicks();
                recording?.AddMark(note ?? "", screenshot ?? OwnPicture());
                return recording?.SaveReport();
            }
        }

        /// <summary>Ends the recording. An exit or Ctrl+C leaves it whole too.</summary>
        public void Dispose()
        {
            lock (gate)
            {
                if (isDisposed) return;
                isDisposed = true;
                hooks?.Dispose();
                using (recording) MakeWhole();
            }
        }

        private void Advance(double? seconds)
        {
            lock (gate)
            {
                RequireBetweenTicks();
                if (HasCrashed) return;
                settings.CatchUp(run, recording);
                for (var player = 0; player < live.Length; player++)
                {
                    if (!live[player].HasChanged && seconds == null) continue;
                    rounded[player] = live[player].Take(seconds);
                    inputs[player] = new TickInput(rounded[player], run.Game.Spec);
                }
                recording?.AddStep(rounded);
                Play(step);
            }
        }

        private void Play(Action tick)
        {
            try
            {
                isInGame = true;
                tick();
                recording?.AddViewIfDue();
            }
            catch (Exception error)
            {
                HasCrashed = true;
                recording?.EndWithFault(error);
                throw;
            }
            finally
            {
                isInGame = false;
            }
        }

        private Pixels OwnPicture()
        {
            if (!run.Game.Spec.HasPicture || HasCrashed) return null;
            var painter = new Painter(run.Game.Spec, null);
            run.Draw(painter);
            return painter.OwnPicture;
        }

        private void RequireBetweenTicks()
        {
            if (isDisposed) throw new ObjectDisposedException(nameof(Recorder<TState>));
            if (isInGame) throw new InvalidOperationException("Call the recorder between ticks, and not from Step.");
        }

        private void MakeWhole()
        {
            if (!isInGame) recording?.AddView();
            recording?.MakeWhole();
        }

        private void OnExit(Exception unhandled)
        {
            // A step that hangs must not keep Ctrl+C from ending the process.
            var hasLock = Monitor.TryEnter(gate, PatienceAtExit);
            try
            {
                // No step threw it, so a replay will not: it is a mark rather than a fault.
                if (unhandled != null && !isInGame && !HasCrashed) recording.AddMark(Sources.Summary(unhandled), null);
                MakeWhole();
            }
            finally
            {
                if (hasLock) Monitor.Exit(gate);
            }
        }
    }
}
