// This is C# 7, which cannot say what may be null.
#pragma warning disable CS8600, CS8601, CS8602, CS8603, CS8604, CS8605, CS8618, CS8622, CS8625, CS8769

namespace Tickscope.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    /// <summary>
    /// The debugger's names for keys, and those of ConsoleKey, Unity, Godot and MonoGame for the same ones.
    /// </summary>
    internal static class KeyNames
    {
        /// <summary>Each is the debugger's name, and then the others.</summary>
        private static readonly string[] Named =
        {
            "Left LeftArrow", "Right RightArrow", "Up UpArrow", "Down DownArrow",
            "Space Spacebar", "Enter Return", "Escape", "Tab", "Backspace Back", "CapsLock",
            "Insert", "Delete", "Home", "End", "PageUp", "PageDown",
            "Comma OemComma", "Period OemPeriod", "Minus OemMinus", "Equals Equal OemPlus",
            "Semicolon OemSemicolon Oem1", "Quote Apostrophe OemQuotes Oem7", "Slash OemQuestion Oem2",
            "Backslash OemPipe Oem5", "Backtick BackQuote QuoteLeft OemTilde Oem3",
            "OpenBracket LeftBracket BracketLeft OemOpenBrackets Oem4",
            "CloseBracket RightBracket BracketRight OemCloseBrackets Oem6",
            "ShiftLeft LeftShift Shift", "ShiftRight RightShift", "AltLeft LeftAlt Alt", "AltRight RightAlt",
            "ControlLeft LeftControl LeftCtrl Ctrl", "ControlRight RightControl RightCtrl",
            "SuperLeft LeftWindows LeftCommand LeftMeta Meta", "SuperRight RightWindows RightCommand RightMeta",
            "Click Mouse0", "RightClick Mouse1",
            "Pad", "PadSouth", "PadEast", "PadWest", "PadNorth", "PadSelect", "PadStart", "PadMode",
            "PadLeftTrigger", "PadRightTrigger", "PadLeftTrigger2", "PadRightTrigger2", "PadLeftThumb", "PadRightThumb",
        };

        private static readonly string[] PadParts = { "PadDPad", "PadLeftStick", "PadRightStick" };

        private static readonly Dictionary<string, string> Names = ListNames();

        /// <summary>The debugger's name for it, or null.</summary>
        public static string Find(string key) => Names.TryGetValue(key, out var name) ? name : null;

        public static string Require(string key) =>
            Find(key) ?? throw new ArgumentException(
                $"No key is called `{key}`. {Hints.Choices(key, Names.Values.Distinct())}");

        private static Dictionary<string, string> ListNames()
        {
            var letters = Enumerable.Range('A', 26).Select(letter => ((char)letter).ToString());
            var digits = "0123456789".Select(digit => $"{digit} D{digit} Alpha{digit} Digit{digit} Key{digit}");
            var functions = Enumerable.Range(1, 12).Select(number => $"F{number}");
            var directions = PadParts
                .SelectMany(part => new[] { part + "Up", part + "Down", part + "Left", part + "Right" });

            var names = new Dictionary<string, string>(StringComparer.OrdinalIgnoreCase);
            foreach (var key in Named.Concat(letters).Concat(digits).Concat(functions).Concat(directions))
            {
                var spellings = key.Split(' ');
                foreach (var spelling in spellings) names.Add(spelling, spellings[0]);
            }
            return names;
        }
    }
}
