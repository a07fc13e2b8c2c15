// Who and what is in a dataset: the counts of a paper's first table.
import { mean, range, sampleSd } from '../arrays'
import { levelledColumns } from '../attributes/columns'
import { plural } from '../format'
import type { Samples } from '../samples/splits/layout'
import { listOf } from './words'

export interface Counts {
  samples: number
  /** How many samples each subject has, of the subjects that have any. Empty where subjects are unknown. */
  bySubject: Map<number, number>
}

export interface TargetFacts {
  name: string
  mean: number
  sd: number
  least: number
  most: number
}

/** Of subjects where there are several, and else of samples. */
export interface LevelCounts {
  value: string
  total: number
  /** Empty unless each sample has one of a few classes. */
  byClass: number[]
}

export interface Census {
  all: Counts
  /** Of each class, or of each label that a sample may have. */
  classes: (Counts & { name: string })[]
  /** Of measured targets, over the samples. */
  targets: TargetFacts[]
  /** Such as site and sex. */
  columns: { name: string; levels: LevelCounts[] }[]
  /** In the order of their numbers. */
  subjects: string[]
}

function countSamples(count: number, groups: Int32Array | null, isIn: (sample: number) => boolean): Counts {
  const counts: Counts = { samples: 0, bySubject: new Map() }
  for (let sample = 0; sample < count; sample++) if (isIn(sample)) add(counts, groups?.[sample])
  return counts
}

function add(counts: Counts, subject: number | undefined): void {
  counts.samples++
  if (subject !== undefined) counts.bySubject.set(subject, (counts.bySubject.get(subject) ?? 0) + 1)
}

/** In the singular: what a dataset's samples and groups are. */
export type Nouns = Record<'sample' | 'group', string>

/** What each task counts besides its samples and subjects. `names` are those of its classes, labels or targets. */
export type Counter = (samples: Samples, names: readonly string[]) => Partial<Census>

/** With more, a table has no room to count class by class. */
export const MOST_CLASS_COLUMNS = 10

/** A subject who has several values, or classes, counts for each. */
function countColumns(samples: Samples, classes = 0): Census['columns'] {
  const { labels, groups } = samples
  const owners = groups?.some((group) => group !== groups[0]) ? groups : undefined
  return levelledColumns(samples).map(({ name, names, levels }) => {
    const found = names.map(() => ({ all: new Set<number>(), byClass: range(classes).map(() => new Set<number>()) }))
    levels.forEach((level, sample) => {
      if (level < 0) return
      found[level].all.add(owners?.[sample] ?? sample)
      found[level].byClass.at(labels[sample])?.add(owners?.[sample] ?? sample)
    })
    return {
      name,
      levels: found.map(({ all, byClass }, level) => ({
        value: names[level],
        total: all.size,
        byClass: byClass.map(({ size }) => size),
      })),
    }
  })
}

export const countClasses: Counter = (samples, names) => {
  const { labels, groups } = samples
  const classes = names.map((name): Census['classes'][number] => ({ name, samples: 0, bySubject: new Map() }))
  labels.forEach((label, sample) => add(classes[label], groups?.[sample]))
  return { classes, columns: countColumns(samples, names.length <= MOST_CLASS_COLUMNS ? names.length : 0) }
}

export const countLabels: Counter = ({ labels, groups, targets }, names) => ({
  classes: names.map((name, label) => ({
    name,
    ...countSamples(labels.length, groups, (sample) => targets?.[sample * names.length + label] === 1),
  })),
})

export const describeTargets: Counter = ({ labels, targets }, names) => ({
  targets: names.map((name, target) => {
    const values = range(labels.length).map((sample) => targets?.[sample * names.length + target] ?? NaN)
    return {
      name,
      mean: mean(values),
      sd: sampleSd(values),
      least: values.reduce((a, b) => Math.min(a, b)),
      most: values.reduce((a, b) => Math.max(a, b)),
    }
  }),
})

export function censusOf(samples: Samples, names: Record<'outputs' | 'subjects', string[]>, counter?: Counter): Census {
  const { classes = [], targets = [], columns = countColumns(samples) } = counter?.(samples, names.outputs) ?? {}
  const all = countSamples(samples.labels.length, samples.groups, () => true)
  return { all, classes, targets, columns, subjects: names.subjects }
}

const MOST_LISTED = 8

/** As in ": control (24 subjects, 240 windows) and …". Empty where they are too many for a sentence. */
export function listClasses({ classes, all }: Census, { sample, group }: Nouns): string {
  if (classes.length > MOST_LISTED) return ''
  const present = classes.filter(({ samples }) => samples > 0)
  const haveAllSubjects = present.every(({ bySubject }) => bySubject.size === all.bySubject.size)
  const each = classes.map(({ name, samples, bySubject }) => {
    const subjects = haveAllSubjects ? '' : ` from ${plural(bySubject.size, group)}`
    return `${name} (${plural(samples, sample)}${subjects})`
  })
  return `: ${listOf(each)}`
}
