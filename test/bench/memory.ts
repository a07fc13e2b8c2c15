// A trainer's resident memory over a long run, with dropout, validation and checkpoints all at work.
import { median } from '#shared/arrays'
import { npyFolder, sines } from '../support/data'
import { report } from '../support/targets'
import { ended, pointsOf, withApp } from './harness'

const EARLY = 10_000
const LATE = 100_000
const TARGET = 0.05
/** Garbage collection makes a saw of it, so each figure is the median of the readings, a second apart, around its step. */
const READINGS = 5

export const memory = () =>
  withApp(async ({ api, home }) => {
    const { id } = await api.startRun({
      data: { path: npyFolder(sines({ samples: 4000, channels: 2, length: 64, noise: 6 })) },
      split: { folds: 1 },
      model: { name: 'mlp', dropout: 0.2 },
      train: { steps: LATE, batch: 32 },
      checkpoints: { every: '2000 steps' },
    })
    await ended(api, id)
    const points = pointsOf(home, id, 'machine/mebibytes')
    const around = (step) =>
      median(
        points
          .toSorted((a, b) => Math.abs(a.step - step) - Math.abs(b.step - step))
          .slice(0, READINGS)
          .map(({ value }) => value),
      )
    const growth = around(LATE) / around(EARLY) - 1
    const measured = `${around(EARLY).toFixed(0)} MiB to ${around(LATE).toFixed(0)} MiB, ${(100 * growth).toFixed(1)}%`
    report("a trainer's memory from step 10,000 to step 100,000", measured, `under ${100 * TARGET}%`, growth < TARGET)
  })
