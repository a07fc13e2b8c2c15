import { range } from '#shared/arrays'
import { artistChunk, chunk, cueChunks, wavBytes } from '../writers/wav'
import { POINTS } from './series'

const floats = (values) => wavBytes([values], { rate: 4, tag: 3, bits: 32 })

/** By the format's name, as in format-examples.ts. */
export const examples = {
  WAV: { dataset: floats(POINTS), hasNoLabels: true, sample: floats, recording: floats(POINTS) },
}

const wave = (points, step = 0.3) => range(points).map((point) => 0.5 * Math.sin(step * point))
const alone = (name, rows, options) => ({
  name: `WAV, ${name}`,
  files: { 'a.wav': wavBytes(rows, options) },
  path: 'a.wav',
  options: { unlabelled: true },
})

/** What the fuzzer damages, as fuzz.ts describes. */
export const seeds = () => [
  alone('16 bits with tags', [wave(40)], { before: [chunk('JUNK', 'odd')], after: [artistChunk('Somebody')] }),
  alone('24 bits, extensible', [wave(20), wave(20, 1)], { bits: 24, isExtensible: true }),
  alone('RF64 of doubles', [wave(20)], { form: 'RF64', tag: 3, bits: 64 }),
  alone('RIFX', [wave(20)], { form: 'RIFX', bits: 32 }),
  alone('mu-law, unfinished', [range(40)], { tag: 7, bits: 8, size: 0 }),
  {
    name: 'WAV, mixed clips',
    files: {
      'a/1.wav': wavBytes([wave(60)], { bits: 8 }),
      'a/2.wav': wavBytes([range(50)], { tag: 6, bits: 8 }),
      'b/1.wav': wavBytes([wave(90), wave(90, 1)], { rate: 16_000 }),
      'b/2.wav': wavBytes([wave(70)], { rate: 11_025, tag: 3, bits: 32 }),
    },
    path: '.',
  },
  {
    name: 'WAV, cue points',
    files: {
      'a.wav': wavBytes([wave(64)], {
        rate: 16,
        after: cueChunks([
          [0, 32, 'up'],
          [32, 0, 'down'],
        ]),
      }),
    },
    path: 'a.wav',
    options: { window: 1 },
  },
  {
    name: 'WAV, label track',
    files: { 'a.wav': wavBytes([wave(64)], { rate: 16 }), 'a.txt': '0.0\t2.0\tup\n\\\t1.0\t5.0\n2,0\t4,0\tdown\n' },
    path: 'a.wav',
    options: { window: 1 },
  },
]
