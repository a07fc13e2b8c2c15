// Writes EDF files of whole seconds, in microvolts.
export interface Channel {
  name: string
  values: Float32Array
}

const LARGEST = { digital: 32_767, microvolts: 500 }
const BYTES_A_HEADER = 256

const field = (value: string | number, width: number): string => String(value).padEnd(width)

/** `start` is a time of day, as in 23.00.00. */
export function edfBytes(channels: readonly Channel[], rate: number, start: string): Uint8Array {
  const seconds = channels[0].values.length / rate
  const each = (value: string | number, width: number): string => field(value, width).repeat(channels.length)
  const header = [
    field(0, 8),
    field('X X X X', 80),
    field('Startdate X X X synthetic', 80),
    field('01.01.25', 8),
    field(start, 8),
    field(BYTES_A_HEADER * (channels.length + 1), 8),
    field('', 44),
    field(seconds, 8),
    field(1, 8),
    field(channels.length, 4),
    ...channels.map(({ name }) => field(name, 16)),
    each('', 80),
    each('uV', 8),
    each(-LARGEST.microvolts, 8),
    each(LARGEST.microvolts, 8),
    each(-LARGEST.digital, 8),
    each(LARGEST.digital, 8),
    each('', 80),
    each(rate, 8),
    each('', 32),
  ].join('')

  const records = Buffer.alloc(2 * seconds * rate * channels.length)
  channels.forEach(({ values }, channel) =>
    values.forEach((value, point) => {
      const share = Math.max(-1, Math.min(1, value / LARGEST.microvolts))
      const place = (Math.floor(point / rate) * channels.length + channel) * rate + (point % rate)
      records.writeInt16LE(Math.round(LARGEST.digital * share), 2 * place)
    }),
  )
  return Buffer.concat([Buffer.from(header, 'ascii'), records])
}
