// The files in which curves and histograms travel, being too large for a message or a manifest.
import { closeSync } from 'node:fs'
import { z } from 'zod'
import { openFile, readAt } from '../files/disk'
import { POINT_BYTES } from '../files/points'
import { linesOf } from '../files/text'

/** So many points of a file of points, which holds one lane after the other. */
export interface Lane {
  series: string
  fold: number
  count: number
}

/** `skipped` points come before the first lane. */
export function* readLanes(path: string, lanes: readonly Lane[], skipped = 0): Generator<Lane & { bytes: Buffer }> {
  const { descriptor } = openFile(path)
  try {
    let position = skipped * POINT_BYTES
    for (const lane of lanes) {
      const bytes = Buffer.alloc(lane.count * POINT_BYTES)
      position += readAt(descriptor, bytes, position)
      yield { ...lane, bytes }
    }
  } finally {
    closeSync(descriptor)
  }
}

const histogram = z.object({
  low: z.number(),
  high: z.number(),
  counts: z.array(z.number()).max(1000),
  norm: z.number(),
})
const histogramRow = z.object({
  fold: z.int().nonnegative(),
  weight: z.string().max(200),
  sample: z.object({ step: z.int().nonnegative(), values: histogram, gradient: histogram.nullable() }),
})

export function* readHistogramFile(path: string): Generator<z.output<typeof histogramRow>> {
  for (const { text } of linesOf(path)) yield histogramRow.parse(JSON.parse(text))
}
