// This is C# 7, which cannot say what may be null.
#pragma warning disable CS8600, CS8601, CS8602, CS8603, CS8604, CS8605, CS8618, CS8622, CS8625, CS8769

namespace Tickscope.Internal
{
    /// <summary>
    /// Notices when real play changes the tuning or replaces the level, which a replay must then do too.
    /// </summary>
    internal sealed class SettingsWatch
    {
        private readonly Definition game;
        private object level;
        private string tuning;

        public SettingsWatch(Definition game)
        {
            this.game = game;
            level = game.Rules.Level?.Value;
            tuning = TuningText();
        }

        /// <param name="run">Is told of each change.</param>
        /// <param name="recording">Gets an edit for each. May be null.</param>
        public void CatchUp(Run run, Recording recording)
        {
            if (level != game.Rules.Level?.Value)
            {
                level = game.Rules.Level.Value;
                recording?.AddEdit(game.Rules.Level);
                run.LevelChanged();
            }
            if (recording == null && !game.FollowsTuning) return;
            var now = TuningText();
            if (now == tuning) return;
            tuning = now;
            recording?.AddEdit(game.Rules.Tuning);
            run.TuningChanged();
        }

        private string TuningText() => JsonWriter.Tagged(game.Save(game.Rules.Tuning));
    }
}
