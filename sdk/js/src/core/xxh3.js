// The 64-bit XXH3 hash, for inputs of at most 128 bytes.

export const MAX_HASHED_BYTES = 128;

const SECRET_HEX =
  "b8fe6c3923a44bbe7c01812cf721ad1cded46de9839097db7240a4a4b7b3671fcb79e64eccc0e578825ad07dccff7221" +
  "b8084674f743248ee03590e6813a264c3c2852bb91c300cb88d0658b1b532ea371644897a20df94e3819ef46a9deacd8" +
  "a8fa763fe39c343ff9dcbbc7c70b4f1d8a51e04bcdb45931c89f7ec9d9787364";
const SECRET = Uint8Array.from(SECRET_HEX.match(/../g) ?? [], (pair) => parseInt(pair, 16));

/** @type {(value: bigint) => bigint} */
const wrap = (value) => BigInt.asUintN(64, value);

/** @type {(bytes: Uint8Array, at: number, count?: number) => bigint} */
const read = (bytes, at, count = 8) =>
  bytes.subarray(at, at + count).reduceRight((value, byte) => (value << 8n) | BigInt(byte), 0n);

/** @type {(at: number) => bigint} */
const secretPair = (at) => read(SECRET, at) ^ read(SECRET, at + 8);

/** @type {(value: bigint, bits: bigint) => bigint} */
const rotate = (value, bits) => wrap(value << bits) | (value >> (64n - bits));

/** @type {(value: bigint) => bigint} */
const swapBytes = (value) => read(new Uint8Array(BigUint64Array.of(value).buffer).reverse(), 0);

/** @type {(a: bigint, b: bigint) => bigint} */
const multiplyAndFold = (a, b) => wrap(a * b) ^ ((a * b) >> 64n);

/** @type {(value: bigint, shift: bigint, factor: bigint) => bigint} */
const stir = (value, shift, factor) => wrap((value ^ (value >> shift)) * factor);

/** @type {(value: bigint) => bigint} */
const avalanche = (value) => stir(stir(wrap(value), 37n, 0x165667919e3779f9n), 32n, 1n);

/** @type {(value: bigint) => bigint} */
const xxh64Avalanche = (value) => stir(stir(stir(value, 33n, 0xc2b2ae3d27d4eb4fn), 29n, 0x165667b19e3779f9n), 32n, 1n);

/** @typedef {(bytes: Uint8Array, seed: bigint) => bigint} Hash */

/** @type {Hash} */
function hashUpTo3(bytes, seed) {
  const { length } = bytes;
  const combined = read(Uint8Array.of(bytes[length - 1], length, bytes[0], bytes[length >> 1]), 0);
  return xxh64Avalanche(combined ^ wrap((read(SECRET, 0, 4) ^ read(SECRET, 4, 4)) + seed));
}

/** @type {Hash} */
function hashUpTo8(bytes, seed) {
  const factor = 0x9fb21c651e98df25n;
  const spreadSeed = seed ^ swapBytes(seed & 0xffffffffn);
  const ends = (read(bytes, 0, 4) << 32n) + read(bytes, bytes.length - 4, 4);
  const keyed = ends ^ wrap(secretPair(8) - spreadSeed);
  const mixed = wrap((keyed ^ rotate(keyed, 49n) ^ rotate(keyed, 24n)) * factor);
  return stir(wrap((mixed ^ ((mixed >> 35n) + BigInt(bytes.length))) * factor), 28n, 1n);
}

/** @type {Hash} */
function hashUpTo16(bytes, seed) {
  const low = read(bytes, 0) ^ wrap(secretPair(24) + seed);
  const high = read(bytes, bytes.length - 8) ^ wrap(secretPair(40) - seed);
  return avalanche(BigInt(bytes.length) + swapBytes(low) + high + multiplyAndFold(low, high));
}

/** @type {Hash} */
function hashUpTo128(bytes, seed) {
  /** @type {(at: number, secretAt: number) => bigint} */
  const mix = (at, secretAt) =>
    multiplyAndFold(
      read(bytes, at) ^ wrap(read(SECRET, secretAt) + seed),
      read(bytes, at + 8) ^ wrap(read(SECRET, secretAt + 8) - seed),
    );
  let sum = BigInt(bytes.length) * 0x9e3779b185ebca87n;
  for (let at = 0; 2 * at < bytes.length; at += 16) {
    sum += mix(at, 2 * at) + mix(bytes.length - 16 - at, 2 * at + 16);
  }
  return avalanche(sum);
}

/** @type {Hash} */
export function xxh3(bytes, seed) {
  if (bytes.length === 0) return xxh64Avalanche(seed ^ secretPair(56));
  if (bytes.length <= 3) return hashUpTo3(bytes, seed);
  if (bytes.length <= 8) return hashUpTo8(bytes, seed);
  return bytes.length <= 16 ? hashUpTo16(bytes, seed) : hashUpTo128(bytes, seed);
}
