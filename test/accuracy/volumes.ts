// Whole-volume Dice on real MRI and microscopy.
import { join } from 'node:path'
import { formatScore, formatSpread } from '#shared/format'
import { commandLine } from '../support/cli'
import { DATA } from '../support/setting'
import { report } from '../support/targets'

const segment = (name, settings) =>
  commandLine().train({ task: 'segment', data: { path: join(DATA, name) }, ...settings })

async function hippocampus(what, settings) {
  const { summary, pooled, seconds } = await segment('hippocampus', settings)
  const classes = pooled.byClass.map(({ metrics }) => formatScore(metrics.dice)).join(' and ')
  report(
    `hippocampus, ${what}`,
    `Dice ${formatSpread(summary.dice)} (${classes}) in ${seconds.toFixed(0)} s`,
    '0.80 or more',
    summary.dice.mean >= 0.8,
  )
}

async function nuclei() {
  const { summary } = await segment('nuclei', { train: { steps: 200 } })
  console.log(
    `        nuclei, each volume by the other: Dice ${formatSpread(summary.dice)}, adapted Rand error ${formatSpread(summary.randError)}`,
  )
}

export const volumeChecks = {
  hippocampus: () =>
    hippocampus('the first 24 against the last 6, after 400 steps', {
      split: { cuts: [24], folds: 1 },
      train: { steps: 400, select: 'last' },
    }),
  'hippocampus-defaults': () => hippocampus('with default settings', {}),
  nuclei,
}
