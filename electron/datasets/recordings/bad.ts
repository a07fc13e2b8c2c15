// Stretches that are marked bad, from which no sample is cut.
import type { LabelKinds, Source } from '../formats/reader'
import { renamerFor } from '../labels/renaming'
import type { Annotation } from './recording'

type Options = Pick<Source, 'literal' | 'labelMap' | 'labelKinds' | 'forModel'>

/** MNE's marks, and EEGLAB's for a place where data was cut out. */
const MARK = /^(BAD($|[^A-Z])|(EDGE )?boundary$)/
const MAYBE_MARK = /^bad($|[-_ ])/i
const LOOKS_GOOD = /^good($|[-_ ])/i

/** Whether the label is a mark even where it is the only one. */
export const isSureMark = (label: string): boolean => MARK.test(label)

const labelsOf = (annotations: readonly Annotation[]): string[] => [
  ...new Set(annotations.map(({ label }) => label ?? '')),
]

const kindsOf = (labels: readonly string[], known?: LabelKinds): LabelKinds => ({
  hasGood: known?.hasGood === true || labels.some((label) => LOOKS_GOOD.test(label)),
  hasOthers: known?.hasOthers === true || labels.some((label) => !MAYBE_MARK.test(label)),
})

const isMark = (label: string, { hasGood, hasOthers }: LabelKinds): boolean =>
  MAYBE_MARK.test(label) ? !hasGood && (hasOthers || isSureMark(label)) : isSureMark(label)

/** A label such as bad_posture is a class where the dataset has a good one too, or no other. */
export function badTest(
  annotations: readonly Annotation[],
  { literal, labelMap, labelKinds, forModel }: Options,
): (own: Annotation) => boolean {
  const labels = labelsOf(annotations)
  const kinds = kindsOf(labels, labelKinds)
  const rename = labelMap && renamerFor(labelMap)
  const isClass = (label: string): boolean => rename?.(label) !== undefined || forModel?.knows?.(label) === true
  const marks = new Set(literal ? [] : labels.filter((label) => isMark(label, kinds) && !isClass(label)))
  return ({ isBad = false, label }) => isBad || marks.has(label ?? '')
}

/** Finds out whether recordings, each judged by its own labels, were judged as all of them together would be. */
export class MarkSurvey {
  private kinds: LabelKinds = { hasGood: false, hasOthers: false }
  private readonly judged: { label: string; wasMark: boolean }[] = []

  see(annotations: readonly Annotation[]): void {
    const labels = labelsOf(annotations)
    const own = kindsOf(labels)
    this.kinds = kindsOf(labels, this.kinds)
    for (const label of labels) if (MAYBE_MARK.test(label)) this.judged.push({ label, wasMark: isMark(label, own) })
  }

  /** What to read them again with, if any was misjudged. */
  correction(): LabelKinds | undefined {
    return this.judged.some(({ label, wasMark }) => isMark(label, this.kinds) !== wasMark) ? this.kinds : undefined
  }
}

export function withoutBad(annotations: readonly Annotation[], options: Options): Annotation[] {
  const isBad = badTest(annotations, options)
  return annotations.filter((annotation) => !isBad(annotation))
}

/** Gives a test of whether any mark lies between two times. One without a duration must lie strictly between. */
export function overlapTest(marks: readonly Annotation[]): (from: number, to: number) => boolean {
  const sorted = marks.toSorted((a, b) => a.onset - b.onset)
  let latest = -Infinity
  const latestEnds = sorted.map(({ onset, duration }) => (latest = Math.max(latest, onset + duration)))
  return (from, to) => {
    let begun = 0
    for (let end = sorted.length; begun < end;) {
      const middle = (begun + end) >> 1
      if (sorted[middle].onset < to) begun = middle + 1
      else end = middle
    }
    return begun > 0 && latestEnds[begun - 1] > from
  }
}
