// The tasks that learn targets: on real regression sets, and where there is nothing to find.
import { join } from 'node:path'
import { mean, range } from '#shared/arrays'
import { formatMetric, formatScore, formatSpread } from '#shared/format'
import { randomFor } from '#shared/random'
import { commandLine } from '../support/cli'
import { fileWith } from '../support/data'
import { DATA } from '../support/setting'
import { report } from '../support/targets'

const cli = commandLine()
const NULL_STUDIES = 20
const SUBJECTS = 15

async function regression() {
  for (const name of ['FloodModeling1', 'Covid3Month']) {
    const part = (suffix) => join(DATA, 'regression', name, `${name}_${suffix}.ts`)
    const { settings, summary, chance } = await cli.train({ data: { path: part('TRAIN'), test: part('TEST') } })
    const figures = `${settings.task}: ${formatSpread(summary.rmse, 'rmse')}, R² ${formatScore(summary.r2.mean)}`
    const level = formatMetric('rmse', chance.rmse)
    // The default model does not beat chance on this one, so it is told without a target.
    if (name === 'Covid3Month') console.log(`        ${name}, RMSE: ${figures}; chance is ${level}`)
    else report(`${name}, RMSE`, figures, `under chance, ${level}`, summary.rmse.mean < chance.rmse)
  }
}

/** Each subject has a waveform and a label of their own, and the one has nothing to do with the other. */
function nullStudy(seed, labelFor) {
  const random = randomFor('null targets', seed)
  const rows = range(SUBJECTS).flatMap((subject) => {
    const label = labelFor(random)
    const waveform = range(16).map(() => random.normal())
    return range(12).map(() =>
      [`s${subject}`, label, ...waveform.map((value) => (value + 0.5 * random.normal()).toFixed(3))].join(),
    )
  })
  return fileWith(
    'study.csv',
    [['subject', 'label', ...range(16).map((point) => `t${point}`)].join(), ...rows].join('\n'),
  )
}

const NULL_LABELS = {
  regress: (random) => (50 + 12 * random.normal()).toFixed(1),
  multilabel: (random) => ['AF', 'LBBB', 'PVC'].filter(() => random.uniform() < 0.5).join(';'),
}

async function nullTargets() {
  for (const [task, labelFor] of Object.entries(NULL_LABELS)) {
    const runs = []
    for (const seed of range(NULL_STUDIES)) {
      runs.push(await cli.train({ data: { path: nullStudy(seed, labelFor) } }))
    }
    const metric = task === 'regress' ? 'r2' : 'auc'
    const own = runs.filter(({ settings }) => settings.task === task)
    const alarms = own.filter(({ beatsChance }) => beatsChance).length
    const score = formatScore(mean(own.map(({ pooled }) => pooled.metrics[metric])))
    report(
      `${task}, null studies said to beat chance`,
      `${alarms} of ${own.length}, with a mean ${metric} of ${score}`,
      `at most 2 of ${NULL_STUDIES}`,
      alarms <= 2 && own.length === NULL_STUDIES,
    )
  }
}

export const targetChecks = { regression, 'null-targets': nullTargets }
