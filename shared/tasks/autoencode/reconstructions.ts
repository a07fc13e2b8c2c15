// What an autoencoder's run shows besides its score.
import { mean, range, sum } from '../../arrays'
import type { Sketch } from '../../samples/dataset'
import { randomFor, type Random } from '../../random'

/** In a fold's folder. They hold signals, so a pack leaves them out. */
export const RECONSTRUCTION_FILES = { previews: 'reconstructions.json', worst: 'worst.json' } as const

/** The first channel of a sample as the model got it, and as it gave it back. */
export interface Reconstruction {
  sample: number
  /** The mean squared error over all channels. */
  error: number | null
  input: Sketch
  output: Sketch
}

export interface ReconstructionPreview {
  step: number
  samples: Reconstruction[]
}

/** One fold's scored samples in the plane. */
export interface CodeScatter {
  /** The values in a code. With more than two, the axes are their first principal components. */
  width: number
  /** The share of the codes' variance that the plane shows. */
  explained: number
  classes: { name: string; points: { x: number; y: number }[] }[]
}

export type WorstSample = Reconstruction & { fold: number; label: string; group: string | null }

const ITERATIONS = 60

const dot = (a: readonly number[], b: readonly number[]): number =>
  a.reduce((total, value, index) => total + value * b[index], 0)

/** The plane of the first two principal components, by power iteration. Codes of one or two values stay as they are. */
export function principalPlane(codes: readonly Float32Array[]): {
  project: (code: Float32Array) => { x: number; y: number }
  explained: number
} {
  const { length } = codes[0]
  if (length <= 2) return { project: ([x, y = 0]) => ({ x, y }), explained: 1 }
  const centre = range(length).map((index) => mean(codes.map((code) => code[index])))
  const centred = (code: Float32Array): number[] => centre.map((value, index) => code[index] - value)
  const rows: number[][] = codes.map(centred)
  const axes: number[][] = []
  const random: Random = randomFor('principal components')
  while (axes.length < 2) {
    let axis = centre.map(() => random.normal())
    for (let round = 0; round < ITERATIONS; round++) {
      const next = centre.map(() => 0)
      for (const row of rows) {
        const along = dot(row, axis)
        row.forEach((value, index) => (next[index] += along * value))
      }
      const overlap = axes.length > 0 ? dot(next, axes[0]) : 0
      const upright = next.map((value, index) => value - overlap * (axes.at(0)?.[index] ?? 0))
      const size = Math.sqrt(dot(upright, upright)) || 1
      axis = upright.map((value) => value / size)
    }
    axes.push(axis)
  }
  const shown = sum(rows.flatMap((row) => axes.map((axis) => dot(row, axis) ** 2)))
  return {
    project: (code) => ({ x: dot(centred(code), axes[0]), y: dot(centred(code), axes[1]) }),
    explained: shown / sum(rows.map((row) => dot(row, row))) || 0,
  }
}
