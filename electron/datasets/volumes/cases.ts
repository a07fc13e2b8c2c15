// A converted dataset of volumes: a list of its cases, and .npy files for each.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { product } from '#shared/arrays'
import type { Normalisation } from '#shared/experiment/catalogue'
import type { Grid } from '#shared/samples/volumes'
import { FLAT_SPAN, LARGEST_NORMALISED } from '../signals/preprocess'
import { storedVolume } from './stored'
import type { Volume } from './volume'

/** Of one channel. `low` and `high` are its 5th and 95th percentiles, and `shown` the ends of the grey scale. */
export type Levels = Record<'mean' | 'sd' | 'largest' | 'low' | 'high', number> & { shown: [number, number] }

export interface Case extends Grid {
  name: string
  levels: Levels[]
  /** Null without a mask. `counts` has the voxels of each value, if there are few enough to be classes. */
  mask: { counts: [value: number, voxels: number][]; least: number; most: number } | null
  hasWeights: boolean
}

export const casesPath = (folder: string): string => join(folder, 'cases.json')

/** `spots` lists some labelled voxels, as rows of the value and the voxel's place. */
export const casePath = (folder: string, part: 'image' | 'mask' | 'weights' | 'spots', sample: number): string =>
  join(folder, `${part}-${sample}.npy`)

export const readCases = (folder: string): Case[] => JSON.parse(readFileSync(casesPath(folder), 'utf8')) as Case[]

function scalingOf({ mean, sd, largest, low, high }: Levels, method: Normalisation): [centre: number, spread: number] {
  if (method === 'none') return [0, 1]
  if (method === '5_95') return [(low + high) / 2, (high - low) / 2 || FLAT_SPAN]
  return [mean, (method === 'maxmin' ? largest : sd) || 1]
}

/** Each channel by its own levels over the whole volume. */
export function normalisedImage(folder: string, sample: number, { levels }: Case, method: Normalisation): Volume {
  const raw = storedVolume(casePath(folder, 'image', sample))
  const bound = method === '5_95' ? LARGEST_NORMALISED : Infinity
  return {
    ...raw,
    read(start, size) {
      const values = raw.read(start, size)
      const voxels = product(size)
      levels.forEach((own, channel) => {
        const [centre, spread] = scalingOf(own, method)
        for (let at = channel * voxels; at < (channel + 1) * voxels; at++) {
          values[at] = Math.max(-bound, Math.min(bound, (values[at] - centre) / spread))
        }
      })
      return values
    },
  }
}
