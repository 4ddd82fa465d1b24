"""The 64-bit XXH3 of up to 128 bytes, from which a random stream starts."""

LONGEST = 128

_MASK = 2**64 - 1
_SECRET = bytes.fromhex(
    "b8fe6c3923a44bbe7c01812cf721ad1cded46de9839097db7240a4a4b7b3671f"
    "cb79e64eccc0e578825ad07dccff7221b8084674f743248ee03590e6813a264c"
    "3c2852bb91c300cb88d0658b1b532ea371644897a20df94e3819ef46a9deacd8"
    "a8fa763fe39c343ff9dcbbc7c70b4f1d8a51e04bcdb45931c89f7ec9d9787364"
)


def xxh3(data: bytes, seed: int) -> int:
    if not data:
        return _avalanche_64(seed ^ _secret(56) ^ _secret(64))
    if len(data) <= 3:
        return _up_to_3(data, seed)
    if len(data) <= 8:
        return _up_to_8(data, seed)
    if len(data) <= 16:
        return _up_to_16(data, seed)
    return _up_to_128(data, seed)


def _up_to_3(data: bytes, seed: int) -> int:
    combined = data[0] << 16 | data[len(data) // 2] << 24 | data[-1] | len(data) << 8
    return _avalanche_64(combined ^ ((_secret(0, 4) ^ _secret(4, 4)) + seed) & _MASK)


def _up_to_8(data: bytes, seed: int) -> int:
    seed ^= _swap(seed & 0xFFFFFFFF, 4) << 32
    value = _read(data, len(data) - 4, 4) | _read(data, 0, 4) << 32
    value ^= ((_secret(8) ^ _secret(16)) - seed) & _MASK
    value ^= _rotate(value, 49) ^ _rotate(value, 24)
    value = value * 0x9FB21C651E98DF25 & _MASK
    value ^= (value >> 35) + len(data)
    value = value * 0x9FB21C651E98DF25 & _MASK
    return value ^ value >> 28


def _up_to_16(data: bytes, seed: int) -> int:
    low = _read(data, 0) ^ ((_secret(24) ^ _secret(32)) + seed) & _MASK
    high = _read(data, len(data) - 8) ^ ((_secret(40) ^ _secret(48)) - seed) & _MASK
    return _avalanche(len(data) + _swap(low, 8) + high + _fold(low, high))


def _up_to_128(data: bytes, seed: int) -> int:
    def mix(at: int, key: int) -> int:
        low = _read(data, at) ^ (_secret(key) + seed) & _MASK
        high = _read(data, at + 8) ^ (_secret(key + 8) - seed) & _MASK
        return _fold(low, high)

    total = len(data) * 0x9E3779B185EBCA87
    for pair in range((len(data) + 31) // 32):
        total += mix(16 * pair, 32 * pair) + mix(len(data) - 16 * (pair + 1), 32 * pair + 16)
    return _avalanche(total)


def _avalanche(value: int) -> int:
    value &= _MASK
    value = (value ^ value >> 37) * 0x165667919E3779F9 & _MASK
    return value ^ value >> 32


def _avalanche_64(value: int) -> int:
    value = (value ^ value >> 33) * 0xC2B2AE3D27D4EB4F & _MASK
    value = (value ^ value >> 29) * 0x165667B19E3779F9 & _MASK
    return value ^ value >> 32


def _fold(a: int, b: int) -> int:
    product = a * b
    return (product ^ product >> 64) & _MASK


def _rotate(value: int, bits: int) -> int:
    return (value << bits | value >> 64 - bits) & _MASK


def _swap(value: int, size: int) -> int:
    return int.from_bytes(value.to_bytes(size, "little"), "big")


def _read(data: bytes, at: int, size: int = 8) -> int:
    return int.from_bytes(data[at : at + size], "little")


def _secret(at: int, size: int = 8) -> int:
    return _read(_SECRET, at, size)
