// A run's time should grow with its folds and no faster, also where a confusion matrix has a million cells.
import { range } from '#shared/arrays'
import { formatTime } from '#shared/format'
import { randomFor } from '#shared/random'
import { commandLine } from '../support/cli'
import { fileWith } from '../support/data'
import { report } from '../support/targets'

const CLASSES = 1000
const FOLDS = [5, 20]

export async function manyClasses() {
  const random = randomFor('many classes')
  const rows = range(20 * CLASSES).map((sample) =>
    [`c${sample % CLASSES}`, ...range(8).map(() => random.normal().toFixed(3))].join(),
  )
  const path = fileWith('classes.csv', [['label', ...range(8).map((point) => `t${point}`)].join(), ...rows].join('\n'))
  const cli = commandLine()
  await cli.json('inspect', path)

  const seconds = []
  for (const folds of FOLDS) {
    const began = performance.now()
    await cli.train({ data: { path }, model: { name: 'mlp' }, split: { folds }, train: { steps: 1, select: 'last' } })
    seconds.push((performance.now() - began) / 1000)
  }
  const ratio = FOLDS[1] / FOLDS[0]
  report(
    `1,000 classes, ${FOLDS.join(' and ')} folds of one step`,
    seconds.map(formatTime).join(' and '),
    `at most ${ratio} times as long`,
    seconds[1] <= ratio * seconds[0],
  )
}
