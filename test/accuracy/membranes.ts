// Dice on real electron microscopy, with no setting but the path and the task.
import { join } from 'node:path'
import { formatSpread } from '#shared/format'
import { commandLine } from '../support/cli'
import { DATA } from '../support/setting'
import { report } from '../support/targets'

async function membranes() {
  const { summary, seconds } = await commandLine().train({ task: 'segment', data: { path: join(DATA, 'membranes') } })
  report(
    'membranes, with default settings',
    `Dice ${formatSpread(summary.dice)} for the cells in ${seconds.toFixed(0)} s`,
    '0.92 or more',
    summary.dice.mean >= 0.92,
  )
}

export const membraneChecks = { membranes }
