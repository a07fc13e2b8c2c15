// Magnitudes of the short-time Fourier transform, framed as SciPy's stft frames it.
import { range } from '#shared/arrays'
import { magnitudesOf, spectrumOf } from './fourier'

export interface Stft {
  size: number
  hop: number
  isLog: boolean
}

export const stftShape = ({ size, hop }: Stft, length: number): [number, number] => [
  size / 2 + 1,
  Math.ceil(length / hop) + 1,
]

/** Periodic, and divided by its sum. */
export const hannWindow = (size: number): number[] =>
  range(size).map((point) => (1 - Math.cos((2 * Math.PI * point) / size)) / size)

/** The bin that each row of the picture shows. On the log scale, low frequencies get more rows. */
export function binsOfRows({ size, isLog }: Stft): number[] {
  const height = size / 2 + 1
  if (!isLog) return range(height)
  const bins = new Array<number>(height).fill(0)
  const logOf = (x: number): number => Math.log((1 + x) / (1 + 0.1 * height))
  for (let bin = 1; bin < height; bin++) {
    const x = Math.floor(0.1 * height + (bin * (0.9 * height - 1)) / height)
    bins.fill(bin, Math.max(0, Math.trunc((height * logOf(x)) / logOf(height))))
  }
  return bins
}

export function stftFor(stft: Stft, length: number): (row: Float32Array) => Float32Array {
  const { size, hop, isLog } = stft
  const [height, width] = stftShape(stft, length)
  const window = hannWindow(size)
  const bins = binsOfRows(stft)
  const frame = new Float64Array(size)
  return (row) => {
    const picture = new Float32Array(height * width)
    for (let column = 0; column < width; column++) {
      for (let point = 0; point < size; point++) {
        const at = column * hop + point - size / 2
        frame[point] = at >= 0 && at < length ? window[point] * row[at] : 0
      }
      const magnitudes = magnitudesOf(spectrumOf(frame), height)
      bins.forEach(
        (bin, line) => (picture[line * width + column] = isLog ? Math.log1p(magnitudes[bin]) : magnitudes[bin]),
      )
    }
    return picture
  }
}
