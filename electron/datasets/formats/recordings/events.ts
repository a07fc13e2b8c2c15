// What the formats with markers of their own have in common.
import { InputError } from '#shared/errors'
import type { DataSource } from '#shared/experiment/schema'
import { formatCount } from '#shared/format'
import { LIMITS } from '#shared/limits'
import { renamerFor } from '../../labels/renaming'
import { badTest } from '../../recordings/bad'
import type { Annotation } from '../../recordings/recording'
import type { Source } from '../reader'

export function checkEventCount(count: number, path: string): void {
  if (count > LIMITS.annotations) {
    throw new InputError(`${path}: a recording may have up to ${formatCount(LIMITS.annotations)} annotations.`)
  }
}

export function countKinds(kinds: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>()
  for (const kind of kinds) counts.set(kind, (counts.get(kind) ?? 0) + 1)
  return counts
}

/** A marker of one point, or less, is a moment. */
export const durationOf = (points: number, rate: number): number => (points > 1 ? points / rate : 0)

/** Also finds those that only their labels mark as bad. A bad moment is at least a point long. */
export function withBadMarked(annotations: readonly Annotation[], rate: number, source: Source): Annotation[] {
  const isBad = badTest(annotations, source)
  return annotations.map((own) =>
    isBad(own) ? { ...own, duration: Math.max(own.duration, 1 / rate), isBad: true } : own,
  )
}

/** If no marker is as long as a window, their durations are those of pulses or stimuli, and each starts one window. */
export function asMomentsIfShort(annotations: Annotation[], window: number | undefined): Annotation[] {
  if (
    window === undefined ||
    annotations.some(({ duration, isBad, label }) => !isBad && label !== null && duration >= 0.99 * window)
  ) {
    return annotations
  }
  return annotations.map((annotation) => (annotation.isBad ? annotation : { ...annotation, duration: 0 }))
}

/** A mark that is passed over by default is a label if data.labelMap lists it. */
export function listedIn(labelMap: DataSource['labelMap']): (label: string) => boolean {
  const rename = renamerFor(labelMap)
  return (label) => labelMap !== undefined && rename(label) !== undefined
}
