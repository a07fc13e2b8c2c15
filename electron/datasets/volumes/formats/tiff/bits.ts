/** Values of up to 16 bits that are packed without gaps, the highest bit first. Each row starts with a new byte. */
export function unpackBits(
  bytes: Uint8Array,
  bits: number,
  rowBytes: number,
  rowValues: number,
): Uint8Array | Uint16Array {
  const values = new (bits > 8 ? Uint16Array : Uint8Array)((bytes.length / rowBytes) * rowValues)
  const mask = 2 ** bits - 1
  for (let start = 0, at = 0; start < bytes.length; start += rowBytes) {
    let held = 0
    let heldBits = 0
    for (let i = 0, from = start; i < rowValues; i++) {
      for (; heldBits < bits; heldBits += 8) held = (held << 8) | bytes[from++]
      heldBits -= bits
      values[at++] = (held >>> heldBits) & mask
    }
  }
  return values
}

const REVERSED = Uint8Array.from({ length: 256 }, (_, byte) =>
  parseInt([...byte.toString(2).padStart(8, '0')].reverse().join(''), 2),
)

export const reverseBits = (bytes: Uint8Array): Uint8Array => bytes.map((byte) => REVERSED[byte])
