// Stretches that are marked bad, from which no sample is cut.
import type { DataSource } from '#shared/experiment/schema'
import { renamerFor } from '../labels/renaming'
import type { Annotation } from './recording'

type Options = Pick<DataSource, 'literal' | 'labelMap'>

/** MNE's marks, and EEGLAB's for a place where data was cut out. */
const MARK = /^(BAD($|[^A-Z])|(EDGE )?boundary$)/
const MAYBE_MARK = /^bad($|[-_ ])/i
const LOOKS_GOOD = /^good($|[-_ ])/i

/** A label such as bad_posture is a class where it has a good one beside it, or is all that the recording has. */
export function badTest(
  annotations: readonly Annotation[],
  { literal, labelMap }: Options,
): (own: Annotation) => boolean {
  const labels = [...new Set(annotations.map(({ label }) => label ?? ''))]
  const rename = labelMap && renamerFor(labelMap)
  const hasGood = labels.some((label) => LOOKS_GOOD.test(label))
  const hasOthers = labels.some((label) => !MAYBE_MARK.test(label))
  const isMark = (label: string): boolean =>
    MAYBE_MARK.test(label) ? !hasGood && (hasOthers || MARK.test(label)) : MARK.test(label)
  const marks = new Set(literal ? [] : labels.filter((label) => isMark(label) && rename?.(label) === undefined))
  return ({ isBad = false, label }) => isBad || marks.has(label ?? '')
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
