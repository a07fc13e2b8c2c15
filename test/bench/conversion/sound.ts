import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { range } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { chunk, formatChunk } from '../../support/writers/wav'

const RATE = 44_100

/** Stereo noise of 16 bits, a second at a time. */
function writeNoise(path, seconds, seed = '') {
  const random = randomFor('noise', seed)
  const size = 4 * RATE * seconds
  const header = [Buffer.from('WAVE'), formatChunk(2, { rate: RATE }), chunk('data', '', { size })]
  writeFileSync(path, chunk('RIFF', Buffer.concat(header), { size: size + 36 }))
  for (let second = 0; second < seconds; second++) {
    appendFileSync(
      path,
      new Int16Array(2 * RATE).map(() => 8000 * (random.uniform() - 0.5)),
    )
  }
}

const READ = "wavfile.read(path)[1].T.astype('float32', order='C') / 32768"

export const cases = [
  {
    name: 'a WAV recording',
    peer: 'SciPy',
    write(folder, scale) {
      const path = join(folder, 'field.wav')
      writeNoise(path, 120 * scale)
      writeFileSync(join(folder, 'field.txt'), `0\t${60 * scale}\tday\n${60 * scale}\t${120 * scale}\tnight\n`)
      return { path, window: 1 }
    },
    python: `from scipy.io import wavfile\npath = sys.argv[1]\nvalues = ${READ}`,
  },
  {
    name: 'WAV clips',
    peer: 'SciPy',
    write(folder, scale) {
      for (const label of ['a', 'b']) {
        mkdirSync(join(folder, label))
        for (const take of range(30 * scale)) writeNoise(join(folder, label, `${take}.wav`), 2, label + take)
      }
      return { path: folder }
    },
    python: `from glob import glob\nfrom scipy.io import wavfile\nvalues = [${READ} for path in glob(sys.argv[1] + '/*/*.wav')]`,
  },
]
