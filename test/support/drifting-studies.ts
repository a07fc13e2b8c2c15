// Synthetic studies of overlapping windows, whose subjects differ much and whose signals drift. With no `effect`, the
// labels have nothing to do with the signals.
import { range } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { fileWith } from './data'

const WINDOW = 16
const STRIDE = 8

/** Slowly, with an sd of 1. */
function drifting(random, memory) {
  let value = random.normal()
  return () => (value = memory * value + Math.sqrt(1 - memory ** 2) * random.normal())
}

const between = (random, least, most) => least + Math.floor(random.uniform() * (most - least + 1))
const halves = (random, count) => random.shuffle(range(count).map((place) => place % 2))

/** Each gives, for each subject, the trials of their one recording: a label, and a length in strides. */
export const DESIGNS = {
  'a label for each subject': (random) =>
    halves(random, 20).map((label) => [{ label, strides: between(random, 6, 16) }]),
  'trials in random order': (random) =>
    range(5).map(() => halves(random, 10).map((label) => ({ label, strides: between(random, 4, 8) }))),
  'one recording of alternating episodes': (random) => [
    range(30).map((place) => ({ label: place % 2, strides: between(random, 5, 12) })),
  ],
  'long rests and short events': (random) =>
    range(5).map(() =>
      range(10).map((place) => ({ label: place % 2, strides: place % 2 ? 3 : between(random, 8, 12) })),
    ),
  'a target that drifts': (random) =>
    range(5).map(() => {
      const next = drifting(random, 0.9)
      return range(50).map(() => ({ label: Number(next().toFixed(3)), strides: 1 }))
    }),
}

/** A window has the label of its first point. Of classes, those that span two trials are left out. */
export function driftingStudy(design, seed, effect = 0) {
  const random = randomFor('drifting study', design, seed)
  const hasTargets = design === 'a target that drifts'
  const windows = DESIGNS[design](random).flatMap((trials, subject) => {
    const level = 2 * random.normal()
    const drift = drifting(random, 0.995)
    const points = trials.flatMap(({ label, strides }, trial) => {
      const offset = hasTargets ? 0 : 0.7 * random.normal()
      const valueAt = () => level + offset + drift() + effect * label + 0.3 * random.normal()
      return range(strides * STRIDE).map(() => ({ label, trial, value: Number(valueAt().toFixed(4)) }))
    })
    return range((points.length - WINDOW) / STRIDE + 1).flatMap((step) => {
      const own = points.slice(step * STRIDE, step * STRIDE + WINDOW)
      const [{ label, trial }] = own
      const values = own.map(({ value }) => value)
      return hasTargets || own.at(-1).trial === trial ? { subject, trial, label, start: step * STRIDE, values } : []
    })
  })
  const column = (Type, cellOf) => Type.from(windows, cellOf)
  const lines = column(Int32Array, ({ subject }) => subject)
  const starts = column(Float64Array, ({ start }) => start)
  return {
    windows,
    labels: column(Int32Array, ({ label }) => (hasTargets ? 0 : label)),
    targets: hasTargets ? column(Float64Array, ({ label }) => label) : undefined,
    groups: lines.at(-1) > 0 ? lines : null,
    relations: { stated: { lines, starts, ends: starts.map((start) => start + WINDOW), gap: WINDOW } },
  }
}

/** A table with no times, so that the overlap has to be found. */
export function tableOf({ windows, groups, targets }) {
  const rows = windows.map(({ subject, label, values }) => [
    ...(groups ? [`s${subject}`] : []),
    targets ? label : ['control', 'patient'][label],
    ...values,
  ])
  const header = [...(groups ? ['subject'] : []), 'label', ...range(WINDOW).map((point) => `t${point}`)]
  return fileWith('study.csv', [header, ...rows].join('\n'))
}
