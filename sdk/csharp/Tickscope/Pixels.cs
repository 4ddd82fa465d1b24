// This is C# 7, which cannot say what may be null.
#pragma warning disable CS8600, CS8601, CS8602, CS8603, CS8604, CS8605, CS8618, CS8622, CS8625, CS8769

namespace Tickscope
{
    using System;
    using System.Security.Cryptography;
    using Tickscope.Internal;

    /// <summary>An image that never changes: a sprite, the game's own picture, or a screenshot.</summary>
    public sealed class Pixels
    {
        private const int MaxSide = 8192;

        private string id;

        /// <param name="width">In pixels.</param>
        /// <param name="height">In pixels.</param>
        /// <param name="rgba">Four bytes for each pixel, row by row. They are copied.</param>
        /// <param name="bottomUp">Whether the first row is the lowest, as in OpenGL and Unity.</param>
        public Pixels(int width, int height, byte[] rgba, bool bottomUp = false)
        {
            if (Math.Min(width, height) < 1 || Math.Max(width, height) > MaxSide)
            {
                throw new ArgumentException($"An image's sides must be from 1 to {MaxSide}, not {width} and {height}.");
            }
            var stride = width * 4;
            if (rgba.Length != stride * height)
            {
                throw new ArgumentException($"{width} by {height} takes {stride * height} bytes, not {rgba.Length}.");
            }
            Width = width;
            Height = height;
            Bytes = new byte[rgba.Length];
            for (var row = 0; row < height; row++)
            {
                Buffer.BlockCopy(rgba, (bottomUp ? height - 1 - row : row) * stride, Bytes, row * stride, stride);
            }
        }

        /// <summary>In pixels.</summary>
        public int Width { get; }

        /// <summary>In pixels.</summary>
        public int Height { get; }

        internal byte[] Bytes { get; }

        /// <summary>The same for the same pixels, in every process.</summary>
        internal string Id
        {
            get
            {
                if (id != null) return id;
                using (var hash = SHA256.Create())
                {
                    return id = $"{Width}:{Convert.ToBase64String(hash.ComputeHash(Bytes), 0, 12)}";
                }
            }
        }

        internal JsonObject ToJson() =>
            new JsonObject { { "width", Width }, { "height", Height }, { "rgba", Convert.ToBase64String(Bytes) } };
    }
}
