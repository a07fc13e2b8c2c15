// A volume that is too large to hold.
import { appendFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { bytesOf } from '#electron/files/disk'
import { product, range } from '#shared/arrays'
import { formatBytes, formatScore } from '#shared/format'
import { scratch } from '../support/setting'
import { report } from '../support/targets'
import { balls, niftiHeader } from '../support/volumes'
import { ended, watchMemory, withApp } from './harness'

/** 2 GiB of float32, as one block repeated. */
function largeVolume() {
  const folder = scratch()
  const size = [512, 1024, 1024]
  const side = 16
  const block = balls(0, [side, side, side])
  for (const [name, values] of Object.entries({ 'large.nii': block.image, 'large_mask.nii': block.mask })) {
    const slab = new values.constructor(product(size.with(0, side))).map(
      (_, at) =>
        values[(Math.floor(at / size[1] / size[2]) * side + (Math.floor(at / size[2]) % side)) * side + (at % side)],
    )
    writeFileSync(join(folder, name), niftiHeader(size, { bytes: values.BYTES_PER_ELEMENT }))
    range(size[0] / side).forEach(() => appendFileSync(join(folder, name), bytesOf(slab)))
  }
  return folder
}

export const largeVolumes = () =>
  withApp(async ({ app, api }) => {
    const path = largeVolume()
    const { peaks, stop } = watchMemory(app)
    try {
      const { id } = await api.startRun({
        ...{ task: 'segment', data: { path }, model: { widths: [8], depth: 1, order: 'cr' } },
        segment: { patch: [64], halo: [2] },
        train: { steps: 100, lr: 0.01 },
      })
      await ended(api, id)
      const began = Date.now()
      const { metrics } = await api.predict({ model: id, data: { path }, path: scratch() })
      const parts = ['reader', 'trainer', 'predict'].map((kind) => `${kind} ${formatBytes(peaks.get(kind))}`).join(', ')
      report(
        "the most private memory of all the app's processes together, on a volume of 2 GiB",
        `${formatBytes(peaks.get('all'))} (${parts}); predicted with a Dice of ${formatScore(metrics.dice)} in ${((Date.now() - began) / 1000).toFixed(0)} s`,
        'under 2 GB, and a Dice over 0.9',
        peaks.get('all') < 2e9 && metrics.dice > 0.9,
      )
    } finally {
      stop()
    }
  })
