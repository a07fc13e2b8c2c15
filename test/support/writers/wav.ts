// Writes synthetic WAV files, chunk by chunk.

function numbers(sizes, values, isLittle) {
  return Buffer.concat(
    values.map((value, place) => {
      const bytes = Buffer.alloc(sizes[place] ?? 4)
      bytes[isLittle ? 'writeUIntLE' : 'writeUIntBE'](value, 0, bytes.length)
      return bytes
    }),
  )
}

export function chunk(id, contents, { isLittle = true, size = contents.length, isPadded = true } = {}) {
  const padding = Buffer.alloc(isPadded ? contents.length % 2 : 0)
  return Buffer.concat([Buffer.from(id), numbers([], [size], isLittle), Buffer.from(contents), padding])
}

/** `rows` are the channels, where full scale is 1. Under any tag but those of PCM and floats they are bytes. */
export function wavSamples(rows, { tag = 1, bits = 16, isLittle = true } = {}) {
  const size = Math.ceil(bits / 8)
  const data = Buffer.alloc(rows.length * rows[0].length * size)
  const order = isLittle ? 'LE' : 'BE'
  const full = 2 ** (bits - 1)
  function write(value, at) {
    const whole = Math.max(-full, Math.min(full - 1, Math.round(value * full))) * 2 ** (8 * size - bits)
    if (tag === 3) data[`write${size === 4 ? 'Float' : 'Double'}${order}`](value, at)
    else if (size === 1) data[at] = tag === 1 ? whole + 128 : value
    else data[`writeInt${order}`](whole, at, size)
  }
  rows.forEach((row, channel) => row.forEach((value, point) => write(value, (point * rows.length + channel) * size)))
  return data
}

export function formatChunk(channels, { rate = 8000, tag = 1, bits = 16, isLittle = true, isExtensible = false } = {}) {
  const size = Math.ceil(bits / 8)
  const frame = channels * size
  const plain = [isExtensible ? 0xfffe : tag, channels, rate, rate * frame, frame, isExtensible ? 8 * size : bits]
  const more = [
    numbers([2, 2, 4, 4, 2, 2], [22, bits, 0, tag, 0, 16], isLittle),
    Buffer.from('800000aa00389b71', 'hex'),
  ]
  const parts = [numbers([2, 2, 4, 4, 2, 2], plain, isLittle), ...(isExtensible ? more : [])]
  return chunk('fmt ', Buffer.concat(parts), { isLittle })
}

/** `before` and `after` are chunks around the samples, and `size` is what the header says of those. */
export function wavBytes(rows, { form = 'RIFF', before = [], after = [], size, ...coding } = {}) {
  const isLittle = form !== 'RIFX'
  const data = wavSamples(rows, { ...coding, isLittle })
  const isLong = form === 'RF64'
  const sizes = chunk('ds64', numbers([], [0, 0, size ?? data.length, 0, rows[0].length, 0, 0], true))
  const contents = Buffer.concat([
    Buffer.from('WAVE'),
    ...(isLong ? [sizes] : []),
    formatChunk(rows.length, { ...coding, isLittle }),
    ...before,
    chunk('data', data, { isLittle, size: isLong ? 0xffffffff : size }),
    ...after,
  ])
  return chunk(form, contents, { isLittle, size: isLong ? 0xffffffff : size })
}

const text = (words) => Buffer.from(`${words}\0`)

/** `cues` are [point, points, label]. */
export function cueChunks(cues) {
  const words = (...values) => numbers([], values, true)
  const points = cues.flatMap(([point], id) => [words(id + 1, point), Buffer.from('data'), words(0, 0, point)])
  const notes = cues.flatMap(([, length, label], id) => [
    ...(length ? [chunk('ltxt', Buffer.concat([words(id + 1, length), Buffer.from('rgn '), words(0, 0)]))] : []),
    ...(label ? [chunk('labl', Buffer.concat([words(id + 1), text(label)]))] : []),
  ])
  return [
    chunk('cue ', Buffer.concat([words(cues.length), ...points])),
    chunk('LIST', Buffer.concat([Buffer.from('adtl'), ...notes])),
  ]
}

export const artistChunk = (name) => chunk('LIST', Buffer.concat([Buffer.from('INFO'), chunk('IART', text(name))]))
