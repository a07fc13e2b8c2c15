import type { TrainingFigure } from '#shared/runs/curves'
import type { Arrays } from '../../../engine/learner'
import type { Ratio, Task, TrainingSums } from '../../../tasks/task'
import { hasReachedEnd, type Hook } from '../loop'
import type { Memory } from '../memory'
import type { Reporter } from '../../../reporter'

const MACHINE_EVERY_SECONDS = 1

export const countSteps = (reporter: Reporter): Hook => ({
  afterStep({ number, positions, applied }) {
    reporter.trained(number, positions.length)
    if (!applied) reporter.point('step/skipped', NaN)
  },
})

/** Two logs read each step, and a small model's step is not much longer than the adding up. */
const summed = new WeakMap<Arrays, TrainingSums>()

export interface TrainingLog {
  kind: 'step' | 'train'
  every: number
  task: Task
  reporter: Reporter
  memory: Memory
  onLoss?: (loss: number, step: number) => void
}

/** Charts the mean over each stretch of `every` steps, without skipped ones, and over what is left at the end. */
export function logTraining({ kind, every, task, reporter, memory, onLoss }: TrainingLog): Hook {
  const noSums = (): Record<TrainingFigure, Ratio> =>
    Object.fromEntries(task.figures.map((name) => [name, [0, 0]])) as Record<TrainingFigure, Ratio>
  const sums = memory.recall(`log/${kind}`, noSums())
  function close(step: number): void {
    for (const name of task.figures) reporter.point(`${kind}/${name}`, sums[name][0] / sums[name][1])
    onLoss?.(sums.loss[0] / sums.loss[1], step)
    Object.assign(sums, noSums())
  }
  return {
    beforeStep: () => task.chartedOutputs,
    afterStep({ number, positions, outputs, applied }) {
      const added = summed.get(outputs) ?? (applied ? task.sums(positions, outputs) : {})
      summed.set(outputs, added)
      for (const name of task.figures) {
        const [total, weight] = added[name] ?? [0, 0]
        sums[name] = [sums[name][0] + total, sums[name][1] + weight]
      }
      if (number % every === 0) close(number)
    },
    afterTraining(ending) {
      if (hasReachedEnd(ending) && ending.steps % every !== 0) close(ending.steps)
    },
  }
}

export const logLearningRate = (every: number, reporter: Reporter): Hook => ({
  afterStep({ number, learningRate }) {
    if (number % every === 0) reporter.point('step/lr', learningRate)
  },
})

/** Speed and resident memory, from the second step on: the first also prepares the graph. */
export function logMachine(reporter: Reporter): Hook {
  let since: { step: number; seconds: number } | undefined
  return {
    afterStep({ number }) {
      const now = { step: number, seconds: reporter.seconds }
      since ??= now
      if (now.seconds - since.seconds < MACHINE_EVERY_SECONDS) return
      reporter.point('machine/stepsPerSecond', (now.step - since.step) / (now.seconds - since.seconds))
      reporter.point('machine/mebibytes', process.memoryUsage.rss() / 2 ** 20)
      since = now
    },
  }
}
