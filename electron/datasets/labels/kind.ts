// What labels look like, which chooses the default task and what reading says of them.
import { range } from '#shared/arrays'
import { listSome, plural, quote } from '#shared/format'
import type { LabelKind } from '#shared/samples/kinds'
import type { Findings } from '../formats/reader'
import { bandsOf, isOneEach, looksMeasured, mayBeMeasured, type Level } from './measured'
import { isFactorial } from './sets'
import { equalLabels, type SettledLabels } from './settle'

/** For each of the different labels, its groups; but only if each group has one label. */
function groupsOfLabels({ distinct }: SettledLabels, groups: Int32Array | null): number[] | undefined {
  if (!groups) return undefined
  const labelOfGroup = new Map<number, number>()
  groups.forEach((group, sample) => labelOfGroup.set(group, distinct.codes[sample]))
  if (groups.some((group, sample) => labelOfGroup.get(group) !== distinct.codes[sample])) return undefined
  const counts = distinct.tallies.map(() => 0)
  for (const label of labelOfGroup.values()) counts[label]++
  return counts
}

/** Empty unless the label is one number. */
function levelsOf(labels: SettledLabels, groups: Int32Array | null = null): Level[] {
  const { distinct, targets } = labels
  if (targets?.columns.length !== 1 || targets.setSeparators) return []
  const observations = groupsOfLabels(labels, groups)
  return distinct.tallies
    .map(({ count }, label) => ({ value: targets.rows[label][0], samples: count, observations: observations?.[label] }))
    .filter(({ value }) => !Number.isNaN(value))
}

export function labelKindOf(labels: SettledLabels, findings: Findings, groups: Int32Array | null): LabelKind {
  const { distinct, targets } = labels
  if (!targets) return 'classes'
  if (targets.setSeparators) {
    const cells = distinct.tallies.map(({ name }) => name)
    return isFactorial(cells, targets.setSeparators) && !labels.whyNoClasses ? 'classes' : 'sets'
  }
  if (targets.columns.length > 1) return targets.columns.every(({ isBinary }) => isBinary) ? 'sets' : 'measurements'
  const levels = levelsOf(labels, groups)
  return findings.labelKind ?? (looksMeasured(levels) || isOneEach(levels) ? 'measurements' : 'classes')
}

/** The labels as evidence of who is who, and of whether the order of the file is that of time. */
export function labelsAsEvidence(
  labels: SettledLabels,
  findings: Findings,
): { labels: Int32Array; areClasses: boolean; sortedBy?: Float32Array } {
  const { distinct, targets } = labels
  if (!targets || labelKindOf(labels, findings, null) !== 'measurements') {
    const mayBeOfSubjects = findings.labelKind !== 'classes' && mayBeMeasured(levelsOf(labels))
    return { labels: equalLabels(labels), areClasses: !mayBeOfSubjects }
  }
  // Measurements hardly repeat, so bands of them stand in.
  const values = targets.rows.map(([first]) => first || 0)
  const steps = range(distinct.codes.length - 1).map(
    (at) => values[distinct.codes[at + 1]] - values[distinct.codes[at]],
  )
  const isSorted = steps.every((step) => step >= 0) || steps.every((step) => step <= 0)
  const bands = bandsOf(values)
  const sortedBy = isSorted ? Float32Array.from(distinct.codes, (label) => values[label] - values[0]) : undefined
  return { labels: distinct.codes.map((label) => bands[label]), areClasses: false, sortedBy }
}

export function describeLabels({ targets }: SettledLabels, kind: LabelKind): string[] {
  if (!targets || kind === 'classes') return []
  const { columns } = targets
  if (kind === 'sets') {
    return [
      `The labels are sets of ${plural(columns.length, 'name')}: ${listSome(columns.map(({ name }) => quote(name)))}.`,
    ]
  }
  const short = (value: number): number => Number(value.toPrecision(6))
  const spans = columns.map(({ name, least, most }) => `${quote(name)} from ${short(least)} to ${short(most)}`)
  return [`The labels are measurements: ${listSome(spans, 3)}.`]
}
