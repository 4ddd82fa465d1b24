namespace Tickscope.Internal
{
    using System;
    using System.Linq;
    using System.Numerics;

    /// <summary>The 64-bit XXH3 hash of 128 bytes at most, on a little-endian machine.</summary>
    internal static class Xxh3
    {
        public const int MaxLength = 128;

        private const string SecretDigits =
            "b8fe6c3923a44bbe7c01812cf721ad1cded46de9839097db7240a4a4b7b3671f"
            + "cb79e64eccc0e578825ad07dccff7221b8084674f743248ee03590e6813a264c"
            + "3c2852bb91c300cb88d0658b1b532ea371644897a20df94e3819ef46a9deacd8"
            + "a8fa763fe39c343ff9dcbbc7c70b4f1d8a51e04bcdb45931c89f7ec9d9787364";

        private static readonly byte[] Secret = Enumerable.Range(0, SecretDigits.Length / 2)
            .Select(index => Convert.ToByte(SecretDigits.Substring(2 * index, 2), 16))
            .ToArray();

        public static ulong Hash(byte[] data, ulong seed)
        {
            if (data.Length == 0) return ShortAvalanche(seed ^ Read64(Secret, 56) ^ Read64(Secret, 64));
            if (data.Length <= 3) return HashUpTo3(data, seed);
            if (data.Length <= 8) return HashUpTo8(data, seed);
            return data.Length <= 16 ? HashUpTo16(data, seed) : HashUpTo128(data, seed);
        }

        private static ulong HashUpTo3(byte[] data, ulong seed)
        {
            var length = data.Length;
            var combined = (uint)data[0] << 16 | (uint)data[length / 2] << 24 | data[length - 1] | (uint)length << 8;
            return ShortAvalanche(combined ^ unchecked((Read32(Secret, 0) ^ Read32(Secret, 4)) + seed));
        }

        private static ulong HashUpTo8(byte[] data, ulong seed)
        {
            const ulong Prime = 0x9FB21C651E98DF25;
            unchecked
            {
                seed ^= Swap(seed) & 0xFFFFFFFF00000000;
                var input = Read32(data, data.Length - 4) + (Read32(data, 0) << 32);
                var hash = input ^ ((Read64(Secret, 8) ^ Read64(Secret, 16)) - seed);
                hash = (hash ^ RotateLeft(hash, 49) ^ RotateLeft(hash, 24)) * Prime;
                hash = (hash ^ ((hash >> 35) + (ulong)data.Length)) * Prime;
                return hash ^ (hash >> 28);
            }
        }

        private static ulong HashUpTo16(byte[] data, ulong seed)
        {
            unchecked
            {
                var low = Read64(data, 0) ^ ((Read64(Secret, 24) ^ Read64(Secret, 32)) + seed);
                var high = Read64(data, data.Length - 8) ^ ((Read64(Secret, 40) ^ Read64(Secret, 48)) - seed);
                return Avalanche((ulong)data.Length + Swap(low) + high + FoldedProduct(low, high));
            }
        }

        private static ulong HashUpTo128(byte[] data, ulong seed)
        {
            unchecked
            {
                var hash = (ulong)data.Length * 0x9E3779B185EBCA87;
                for (var pair = 0; pair * 32 < data.Length; pair++)
                {
                    hash += Mix(data, 16 * pair, 32 * pair, seed);
                    hash += Mix(data, data.Length - 16 * (pair + 1), 32 * pair + 16, seed);
                }
                return Avalanche(hash);
            }
        }

        private static ulong Mix(byte[] data, int at, int secretAt, ulong seed) => FoldedProduct(
            Read64(data, at) ^ unchecked(Read64(Secret, secretAt) + seed),
            Read64(data, at + 8) ^ unchecked(Read64(Secret, secretAt + 8) - seed));

        private static ulong FoldedProduct(ulong left, ulong right)
        {
            var product = (BigInteger)left * right;
            return (ulong)(product & ulong.MaxValue) ^ (ulong)(product >> 64);
        }

        private static ulong Avalanche(ulong hash)
        {
            hash = unchecked((hash ^ (hash >> 37)) * 0x165667919E3779F9);
            return hash ^ (hash >> 32);
        }

        private static ulong ShortAvalanche(ulong hash)
        {
            hash = unchecked((hash ^ (hash >> 33)) * 0xC2B2AE3D27D4EB4F);
            hash = unchecked((hash ^ (hash >> 29)) * 0x165667B19E3779F9);
            return hash ^ (hash >> 32);
        }

        private static ulong RotateLeft(ulong value, int bits) => (value << bits) | (value >> (64 - bits));

        private static ulong Swap(ulong value)
        {
            var bytes = BitConverter.GetBytes(value);
            Array.Reverse(bytes);
            return Read64(bytes, 0);
        }

        private static ulong Read32(byte[] bytes, int at) => BitConverter.ToUInt32(bytes, at);

        private static ulong Read64(byte[] bytes, int at) => BitConverter.ToUInt64(bytes, at);
    }
}
