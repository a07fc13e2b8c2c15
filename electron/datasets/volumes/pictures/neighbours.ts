// Whether images are much like the next in order, as the sections of a block and the frames of a film are.
import { mean, range, sampleSd, spreadOver, sum } from '#shared/arrays'
import type { Timeline } from '#shared/samples/dataset'
import { inFileOrder } from '#shared/samples/splits/layout'
import { casePath } from '../cases'
import { storedVolume } from '../stored'

const IMAGES = { fewest: 8, most: 24 }
const GRID = 24
/** By which neighbours correlate more than images that lie far apart, and the same in standard errors. */
const LEAST_GAIN = 0.2
const LEAST_ERRORS = 4
/** Of the images: those that are left out of training at a join, which are at least one. */
const GAP_SHARE = 0.02

/** Centred, and of length 1 unless it is constant. */
function normalised(values: readonly number[]): number[] {
  const centre = mean(values)
  const length = Math.hypot(...values.map((value) => value - centre)) || 1
  return values.map((value) => (value - centre) / length)
}

/** The means of stretches of a few rows. */
function sketchOf(folder: string, sample: number): number[] {
  const image = storedVolume(casePath(folder, 'image', sample))
  const [, height, width] = image.size
  const stretch = Math.ceil(width / GRID)
  return spreadOver(height, GRID).flatMap((row) => {
    const line = image.read([0, row, 0], [1, 1, width]).subarray(0, width)
    return spreadOver(width, GRID).map((start) => mean([...line.subarray(start, start + stretch)]))
  })
}

/** It looks at the first few. What all of them share, such as a dark frame, does not count. */
function areNeighboursAlike(folder: string, samples: number): boolean {
  const count = Math.min(samples, IMAGES.most)
  if (count < IMAGES.fewest) return false
  const sketches = range(count).map((sample) => normalised(sketchOf(folder, sample)))
  const shared = range(GRID ** 2).map((at) => mean(sketches.map((own) => own[at])))
  const rests = sketches.map((own) => normalised(own.map((value, at) => value - shared[at])))
  const correlation = (a: number, b: number): number => sum(rests[a].map((value, at) => value * rests[b][at]))
  const gains = range(count - 1).map(
    (own) => correlation(own, own + 1) - correlation(own, (own + (count >> 1)) % count),
  )
  return mean(gains) > Math.max(LEAST_GAIN, (LEAST_ERRORS * sampleSd(gains)) / Math.sqrt(gains.length))
}

export const SEQUENCE_NOTE =
  'Each image is much like the next, as sections of one block or frames of a film are, so folds are blocks of consecutive images. If there are several specimens, name them with data.subject or a manifest.'

/** Undefined unless neighbours are alike. */
export const findSequence = (folder: string, samples: number): Timeline | undefined =>
  areNeighboursAlike(folder, samples)
    ? inFileOrder(new Int32Array(samples), Math.max(1, Math.floor(GAP_SHARE * samples)))
    : undefined
