// Seeded ways of damaging a dataset's files.

const EDGE_NUMBERS = [0, 1, 2, 0x7f, 0x80, 0xff, 0x7fff, 0x8000, 0xffff, 2 ** 24, 2 ** 30, 2 ** 31 - 1, 2 ** 31, -1, -8]
const EDGE_TEXTS = [
  '',
  '0',
  '-1',
  '0.5',
  '1e-30',
  '1e30',
  '1e999',
  'NaN',
  'n/a',
  '65536',
  '99999999',
  '4294967296',
  'x',
]
const INSERTS = ['\0', '\n', '"', ',', ';', '\t', '=', '/', '../', '[', '(', '<', '{', '&', '\uFEFF', '__proto__']
/** Most of what a parser believes is near the start. */
const HEADER_BYTES = 1024

const below = (random, count) => Math.floor(random.uniform() * count)
const oneOf = (random, list) => list[below(random, list.length)]
const placeIn = (random, { length }) => below(random, random.uniform() < 0.5 ? Math.min(length, HEADER_BYTES) : length)
const spliced = (bytes, at, count, other) =>
  Buffer.concat([bytes.subarray(0, at), Buffer.from(other), bytes.subarray(at + count)])

function edgeBytes(random) {
  const bytes = Buffer.alloc(8)
  if (random.uniform() < 0.15) bytes.writeDoubleLE(oneOf(random, [NaN, Infinity, -1, 0.5, 1e-300, 1e9, 1e300]))
  else bytes.writeBigInt64LE(BigInt(oneOf(random, EDGE_NUMBERS)))
  const own = bytes.subarray(0, oneOf(random, [1, 2, 4, 4, 8]))
  return random.uniform() < 0.75 ? own : own.reverse()
}

function replaceMatch(bytes, random, pattern, replacement) {
  const found = [...bytes.toString('latin1').matchAll(pattern)]
  if (found.length === 0) return bytes
  const { 0: text, index } = found[below(random, random.uniform() < 0.5 ? Math.min(found.length, 40) : found.length)]
  return spliced(bytes, index, text.length, Buffer.from(replacement(text), 'latin1'))
}

const DAMAGES = {
  'cut short': (bytes, random) => bytes.subarray(0, below(random, bytes.length)),
  'a bit flipped'(bytes, random) {
    const at = placeIn(random, bytes)
    return spliced(bytes, at, 1, [bytes[at] ^ (1 << below(random, 8))])
  },
  'a binary number changed'(bytes, random) {
    const number = edgeBytes(random)
    const at = placeIn(random, bytes)
    return spliced(bytes, at - (at % Math.min(4, number.length)), number.length, number)
  },
  'a written number changed': (bytes, random) =>
    replaceMatch(bytes, random, /-?\d[\d.]*/g, () => oneOf(random, EDGE_TEXTS)),
  'a field of fixed width changed': (bytes, random) =>
    replaceMatch(bytes, random, /-?\d[\d.]* {0,7}/g, ({ length }) =>
      oneOf(random, EDGE_TEXTS).padEnd(length).slice(0, length),
    ),
  'a line dropped or doubled': (bytes, random) =>
    replaceMatch(bytes, random, /[^\n]*\n/g, (line) => line.repeat(oneOf(random, [0, 2]))),
  'a word dropped': (bytes, random) => replaceMatch(bytes, random, /[a-z]{2,}/gi, () => ''),
  'a sign put in': (bytes, random) => spliced(bytes, placeIn(random, bytes), 0, oneOf(random, INSERTS)),
  'a stretch copied over another'(bytes, random) {
    const from = placeIn(random, bytes)
    const stretch = bytes.subarray(from, from + 1 + below(random, 64))
    return spliced(bytes, placeIn(random, bytes), stretch.length, stretch)
  },
}

/** Gives the files after one to three damages, and what was done. */
export function damaged(files, random) {
  const changed = { ...files }
  const done = []
  for (let left = 1 + below(random, 3); left > 0; left--) {
    const name = oneOf(random, Object.keys(files))
    const [what, damage] = oneOf(random, Object.entries(DAMAGES))
    changed[name] = damage(Buffer.from(changed[name]), random)
    done.push(`${name}: ${what}`)
  }
  return { files: changed, done }
}
