// This is C# 7, which cannot say what may be null.
#pragma warning disable CS8600, CS8601, CS8602, CS8603, CS8604, CS8605, CS8618, CS8622, CS8625, CS8769

namespace Tickscope.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using System.Reflection;

    /// <summary>A game with its spec: all that is the same for each run of it.</summary>
    internal sealed class Definition
    {
        private readonly HashSet<string> warned = new HashSet<string>();
        private readonly List<string> warnings = new List<string>();

        public Definition(IRules rules)
        {
            Rules = rules;
            Spec = rules.Describe() ?? throw new InvalidOperationException("Describe must return a GameSpec.");
            var roots = new[] { rules.StateType, rules.Tuning?.Type, rules.Level?.Type };
            var types = roots.OfType<Type>().Concat(Spec.HeldTypes);
            // A state may keep the tuning, and must then follow its edits after a restore too.
            var constants = new[] { rules.Tuning?.Value }.OfType<object>().Concat(Spec.ConstantObjects);
            Catalog = new Catalog(rules.GetType().Assembly, types, constants);
            HasOwnView = Overrides(nameof(IRules.View));
            CanDraw = Overrides(nameof(IRules.Draw));
            FollowsTuning = Overrides(nameof(IRules.TuningChanged));
        }

        public IRules Rules { get; }

        public GameSpec Spec { get; }

        public Catalog Catalog { get; }

        public bool HasOwnView { get; }

        public bool CanDraw { get; }

        public bool FollowsTuning { get; }

        /// <summary>The protocol's DATA.</summary>
        public static JsonObject Data(object tree) => new JsonObject { { "json", tree } };

        public JsonObject Describe()
        {
            var description = Spec.Describe();
            description.Add("has_view", HasOwnView);
            description.Add("level", Save(Rules.Level));
            description.Add("tuning", Save(Rules.Tuning));
            description.Add("presets", Spec.Presets.ConvertAll(own => new object[] { own.Key, SavePreset(own) }));
            return description;
        }

        public JsonObject Save(Setting setting) =>
            Data(setting == null ? null : Saver.Save(setting.Value, setting.Type, setting.Name, Catalog));

        /// <summary>Changes the tuning in place, because the game may have kept it.</summary>
        public void SetTuning(JsonObject data)
        {
            if (Rules.Tuning == null) return;
            var tuning = Read(Rules.Tuning, data);
            var shape = Shape.Of(Rules.Tuning.Type) as RecordShape
                ?? throw new InvalidOperationException("A tuning must be a class of the game's own.");
            foreach (var member in shape.Members)
            {
                member.Field.SetValue(Rules.Tuning.Value, member.Field.GetValue(tuning));
            }
        }

        public void SetLevel(JsonObject data)
        {
            if (Rules.Level != null) Rules.Level.Value = Read(Rules.Level, data);
        }

        public void Warn(string warning)
        {
            if (warned.Add(warning)) warnings.Add(warning);
        }

        /// <summary>Those that are new since the last call.</summary>
        public string[] TakeWarnings()
        {
            var taken = warnings.ToArray();
            warnings.Clear();
            return taken;
        }

        private object Read(Setting setting, JsonObject data) =>
            Loader.Read(data["json"] ?? new JsonObject(), setting.Type, setting.Name, Catalog, Warn);

        private JsonObject SavePreset(KeyValuePair<string, object> preset)
        {
            if (preset.Value?.GetType() != Rules.Tuning?.Type)
            {
                throw new InvalidOperationException($"The preset `{preset.Key}` is not of the game's tuning class.");
            }
            return Save(new Setting("tuning", preset.Value));
        }

        private bool Overrides(string name) => Rules.GetType()
            .GetMethods(BindingFlags.Instance | BindingFlags.NonPublic)
            .Any(method => method.Name == name && method.GetBaseDefinition().DeclaringType != method.DeclaringType);
    }
}
