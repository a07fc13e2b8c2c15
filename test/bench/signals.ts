// A dataset that is too large to hold, and the cost of augmentation.
import { appendFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { bytesOf } from '#electron/files/disk'
import { npyHeader, writeNpy } from '#electron/files/npy'
import { median, range } from '#shared/arrays'
import { AUGMENTATIONS } from '#shared/experiment/catalogue'
import { formatBytes } from '#shared/format'
import { npyFolder, sines } from '../support/data'
import { scratch } from '../support/setting'
import { report } from '../support/targets'
import { ended, pointsOf, watchMemory, withApp } from './harness'

/** A round times only a few seconds, so its ratio moves by a tenth or two. */
const ROUNDS = 11

/** 4 GiB, of one block with a different mark in each copy. */
function largeFolder() {
  const folder = scratch()
  const copies = 128
  const { signals, labels, shape } = sines({ samples: 2048, channels: 4, length: 1024, classes: 4, groups: 0 })
  writeFileSync(join(folder, 'signals.npy'), npyHeader('<f4', shape.with(0, copies * shape[0])))
  for (const copy of range(copies)) {
    for (const sample of range(shape[0])) signals[sample * 4096] = copy / copies
    appendFileSync(join(folder, 'signals.npy'), bytesOf(signals))
  }
  writeNpy(join(folder, 'labels.npy'), Int32Array.from(range(copies).flatMap(() => [...labels])))
  return folder
}

export const large = () =>
  withApp(async ({ app, api }) => {
    const path = largeFolder()
    const { peaks, stop } = watchMemory(app)
    const { id } = await api.startRun({
      data: { path },
      split: { folds: 2 },
      model: { name: 'mlp' },
      train: { epochs: 1 },
      runtime: { parallel: 2 },
    })
    const { summary, seconds } = await ended(api, id).finally(stop)
    const peak = peaks.get('trainer')
    report(
      'the most private memory of a trainer, with two folds side by side on a signals.npy of 4 GiB',
      `${formatBytes(peak)} (the reader ${formatBytes(peaks.get('reader'))}, the service ${formatBytes(peaks.get('service'))}); accuracy ${summary.accuracy.mean.toFixed(3)} in ${seconds.toFixed(0)} s`,
      'under 1 GB',
      peak > 0 && peak < 1e9,
    )
  })

export const augmentation = () =>
  withApp(async ({ api, home }) => {
    const path = npyFolder(sines({ samples: 480, channels: 1, length: 2000, groups: 0 }))
    async function epochSeconds(methods) {
      const experiment = {
        data: { path },
        split: { folds: 1 },
        model: { name: 'micro_multi_scale_resnet_1d' },
        train: { epochs: 2, batch: 64, select: 'last' },
      }
      const { id } = await api.startRun({ ...experiment, ...(methods && { augment: { methods } }) })
      await ended(api, id)
      // An epoch's six steps, after the graph is prepared and before the workers, which are ahead, run out of work.
      const points = pointsOf(home, id, 'step/loss')
      return points[7].seconds - points[1].seconds
    }
    const rounds = []
    while (rounds.length < ROUNDS) {
      rounds.push([
        await epochSeconds(),
        await epochSeconds(Object.keys(AUGMENTATIONS).filter((name) => !name.endsWith('aaft'))),
      ])
    }
    const [plain, augmented] = [0, 1].map((side) => median(rounds.map((round) => round[side])))
    const ratios = rounds.map(([without, own]) => own / without)
    const ratio = median(ratios)
    report(
      "an epoch's steps with twelve augmentations, against none",
      `${augmented.toFixed(1)} s against ${plain.toFixed(1)} s, ${ratio.toFixed(2)} times (${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)})`,
      '1.2 or less',
      ratio <= 1.2,
    )
  })
