namespace Tickscope
{
    /// <summary>A colour. A number such as <c>0xFF8020</c> stands for an opaque one.</summary>
    public struct Rgba
    {
        private readonly byte red, green, blue, alpha;

        /// <summary>Each part is from 0 to 255.</summary>
        public Rgba(byte red, byte green, byte blue, byte alpha = 255)
        {
            this.red = red;
            this.green = green;
            this.blue = blue;
            this.alpha = alpha;
        }

        /// <summary>As <see cref="Hex"/>.</summary>
        public static implicit operator Rgba(int rgb) => Hex(rgb);

        /// <summary>From <c>0xRRGGBB</c>.</summary>
        public static Rgba Hex(int rgb, byte alpha = 255) =>
            unchecked(new Rgba((byte)(rgb >> 16), (byte)(rgb >> 8), (byte)rgb, alpha));

        internal int[] ToJson() => new int[] { red, green, blue, alpha };
    }
}
