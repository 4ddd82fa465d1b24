namespace Tickscope.Internal
{
    using System.Collections.Generic;
    using System.IO;
    using System.IO.Compression;
    using System.Linq;
    using System.Text;

    /// <summary>Writes the PNG of a screenshot.</summary>
    internal static class Png
    {
        private static readonly byte[] Signature = { 0x89, 0x50, 0x4E, 0x47, 0x0D, 0x0A, 0x1A, 0x0A };
        private static readonly byte[] EightBitRgba = { 8, 6, 0, 0, 0 };
        private static readonly byte[] ZlibHeader = { 0x78, 0x01 };

        public static byte[] Encode(Pixels image)
        {
            var file = new List<byte>(Signature);
            var size = BigEndian((uint)image.Width).Concat(BigEndian((uint)image.Height));
            AddChunk(file, "IHDR", size.Concat(EightBitRgba));
            AddChunk(file, "IDAT", Compress(Scanlines(image)));
            AddChunk(file, "IEND", Enumerable.Empty<byte>());
            return file.ToArray();
        }

        // Each begins with a zero, for no filter.
        private static byte[] Scanlines(Pixels image)
        {
            var stride = image.Width * 4;
            var lines = new byte[(stride + 1) * image.Height];
            for (var row = 0; row < image.Height; row++)
            {
                System.Buffer.BlockCopy(image.Bytes, row * stride, lines, row * (stride + 1) + 1, stride);
            }
            return lines;
        }

        private static IEnumerable<byte> Compress(byte[] data)
        {
            var packed = new MemoryStream();
            using (var deflate = new DeflateStream(packed, CompressionLevel.Fastest))
            {
                deflate.Write(data, 0, data.Length);
            }
            return ZlibHeader.Concat(packed.ToArray()).Concat(BigEndian(Adler(data)));
        }

        private static void AddChunk(List<byte> file, string kind, IEnumerable<byte> data)
        {
            var chunk = Encoding.ASCII.GetBytes(kind).Concat(data).ToArray();
            file.AddRange(BigEndian((uint)(chunk.Length - kind.Length)));
            file.AddRange(chunk);
            file.AddRange(BigEndian(Crc(chunk)));
        }

        private static uint Adler(byte[] data)
        {
            uint low = 1, high = 0;
            foreach (var value in data)
            {
                low = (low + value) % 65521;
                high = (high + low) % 65521;
            }
            return high << 16 | low;
        }

        private static uint Crc(byte[] data)
        {
            var crc = uint.MaxValue;
            foreach (var value in data)
            {
                crc ^= value;
                for (var bit = 0; bit < 8; bit++) crc = (crc >> 1) ^ ((crc & 1) * 0xEDB88320);
            }
            return ~crc;
        }

        private static byte[] BigEndian(uint number) =>
            unchecked(new[] { (byte)(number >> 24), (byte)(number >> 16), (byte)(number >> 8), (byte)number });
    }
}
