// Another program's curves, gathered from whichever kind of file.
import { writeFileSync } from 'node:fs'
import { range } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { formatCount, listSome, quote } from '#shared/format'
import { LIMITS } from '#shared/limits'
import type { Point, SeriesName } from '#shared/runs/curves'
import type { LoggedSeries } from '#shared/runs/record'
import type { LogsRun } from '#shared/runs/run'
import type { Warning } from '#shared/samples/dataset'
import { finiteOrNull } from '#shared/scores/metric'
import { encodePoints, MOST_STEP } from '../files/points'
import type { Lane } from './bulk'

export interface ImportedLog {
  name: string
  record: Pick<LogsRun, 'source' | 'unit' | 'series' | 'warnings'>
  startedAt: number | null
  seconds: number
  lanes: Lane[]
}

type Columns = Record<'steps' | 'times' | 'values', number[]>

const MOST_STRETCHES = 50
const VALIDATION_WORDS = ['val', 'valid', 'validation', 'eval', 'dev']
const IDLE_WORDS = ['train', 'training', 'epoch', 'sparse', 'categorical', 'binary', 'metrics']

/** For names such as `val_loss`, `Loss/train` and `validation/epoch_accuracy`. */
function guessCurve(name: string, { values }: Columns): SeriesName | null {
  const words = new Set(name.toLowerCase().match(/[a-z0-9]+/g))
  const rest = [...words].filter((word) => !VALIDATION_WORDS.includes(word) && !IDLE_WORDS.includes(word)).join()
  const part = VALIDATION_WORDS.some((word) => words.has(word)) ? 'validation' : 'train'
  if (rest === 'loss') return `${part}/loss`
  return /^acc(uracy)?$/.test(rest) && !values.some((value) => value > 1) ? `${part}/accuracy` : null
}

export class Log {
  readonly warnings: Warning[] = []
  private readonly series = new Map<string, Columns>()

  /** `budget` is shared by the logs of one import. */
  constructor(
    readonly source: string,
    private readonly budget: { points: number },
  ) {}

  get isEmpty(): boolean {
    return this.series.size === 0
  }

  /** `time` is in seconds from any moment, or NaN. */
  add(name: string, step: number, time: number, value: number, place: () => string): void {
    if (!Number.isInteger(step) || step < 0 || step > MOST_STEP) {
      throw new InputError(
        `${place()}: ${quote(name)} is at step ${step}. A step must be a whole number from 0 to ${formatCount(MOST_STEP)}.`,
      )
    }
    if (--this.budget.points < 0) {
      throw new InputError(
        `${place()}: one import may have ${formatCount(LIMITS.importedPoints)} points. Import fewer logs at a time.`,
      )
    }
    const columns = this.series.get(name) ?? this.begin(name, place)
    columns.steps.push(step)
    columns.times.push(time)
    columns.values.push(value)
  }

  /** Drops the points from `step` on, in the series that `isAffected` picks. */
  cut(step: number, isAffected: (name: string) => boolean): void {
    for (const [name, all] of [...this.series].filter(([candidate]) => isAffected(candidate))) {
      const keep = (column: number[]): number[] => column.filter((_, index) => all.steps[index] < step)
      const kept = { steps: keep(all.steps), times: keep(all.times), values: keep(all.values) }
      if (kept.steps.length > 0) this.series.set(name, kept)
      else this.series.delete(name)
    }
  }

  /** Appends the points to the open file. */
  finish(name: string, unit: LogsRun['unit'] | undefined, descriptor: number): ImportedLog {
    const times = [...this.series.values()].map((columns) => columns.times.filter(Number.isFinite))
    const start = Math.min(...times.map((own) => own.reduce((a, b) => Math.min(a, b), Infinity)))
    const end = Math.max(...times.map((own) => own.reduce((a, b) => Math.max(a, b), -Infinity)))
    const lanes: Lane[] = []
    const series: LoggedSeries[] = []
    const sorted: string[] = []

    for (const [tag, columns] of this.series) {
      const { steps, values } = columns
      const points = steps.map((step, at): Point => ({
        step,
        seconds: columns.times[at] - start || 0,
        value: values[at],
      }))
      let starts = range(steps.length).filter((at) => at === 0 || steps[at] < steps[at - 1])
      if (starts.length > MOST_STRETCHES) {
        points.sort((a, b) => a.step - b.step)
        sorted.push(tag)
        starts = [0]
      }
      starts.forEach((first, fold) => {
        const stretch = points.slice(first, starts.at(fold + 1))
        writeFileSync(descriptor, encodePoints(stretch))
        lanes.push({ series: tag, fold, count: stretch.length })
      })
      const guess = guessCurve(tag, columns)
      series.push({
        name: tag,
        points: steps.length,
        stretches: starts.length,
        lastStep: steps.reduce((a, b) => Math.max(a, b)),
        lastValue: finiteOrNull(values[values.length - 1]),
        standsFor: series.some(({ standsFor }) => standsFor === guess) ? null : guess,
      })
    }
    if (sorted.length > 0) {
      const message = `The steps of ${listSome(sorted)} go back more than ${MOST_STRETCHES} times, so their points are put in the order of their steps.`
      this.warnings.push({ code: 'log-sorted', message })
    }
    const countsEpochs = series.some((own) => own.standsFor && /(^|\/)epoch_/.test(own.name))
    const hasClock = end > start
    return {
      name: name.trim().slice(0, 200) || 'imported log',
      record: { source: this.source, unit: unit ?? (countsEpochs ? 'epoch' : 'step'), series, warnings: this.warnings },
      // A time of under 30 years is counted from the start, not from 1970.
      startedAt: start > 1e9 && start < 1e11 ? Math.round(1000 * start) : null,
      seconds: hasClock ? end - start : 0,
      lanes,
    }
  }

  private begin(name: string, place: () => string): Columns {
    if (name.length > LIMITS.seriesNameLength) {
      throw new InputError(`${place()}: the name ${quote(name)} is longer than ${LIMITS.seriesNameLength} characters.`)
    }
    if (this.series.size === LIMITS.importedSeries) {
      throw new InputError(`${place()}: a log may have ${formatCount(LIMITS.importedSeries)} curves.`)
    }
    const columns = { steps: [], times: [], values: [] }
    this.series.set(name, columns)
    return columns
  }
}
