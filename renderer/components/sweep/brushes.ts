// The stretches of a sweep's axes that its trials are narrowed to. They are kept in the address.
import type { WritableComputedRef } from 'vue'
import type { Trial } from '#shared/sweep/sweep'
import { useAddress } from '../../composables/address'
import type { ParallelAxis } from './axes'

/** The first and the last of an axis's stops that are let through. */
export type Brush = [from: number, to: number]

/** By the title of the axis. */
export type Brushes = ReadonlyMap<string, Brush>

const WRITTEN = /^(.+):(\d{1,4})-(\d{1,4})$/
/** A trial's height is worked out another way than a stop's, and may differ from it in the last bits. */
const SLACK = 1e-9

function readBrush(text: string): [string, Brush][] {
  const [, title, from, to] = WRITTEN.exec(text) ?? []
  return title ? [[title, [Number(from), Number(to)]]] : []
}

export const useBrushes = (): WritableComputedRef<Brushes> =>
  useAddress<Brushes>(
    'brush',
    (texts) => new Map(texts.flatMap(readBrush)),
    (brushes) => [...brushes].map(([title, ends]) => `${title}:${ends.join('-')}`),
  )

/** The whole axis, unless it has a brush that fits it. */
export function brushOf({ title, stops }: ParallelAxis, brushes: Brushes): Brush {
  const last = stops.length - 1
  const [from, to] = brushes.get(title) ?? [0, last]
  return from <= to && to <= last ? [from, to] : [0, last]
}

export function isBrushed(axis: ParallelAxis, brushes: Brushes): boolean {
  const [from, to] = brushOf(axis, brushes)
  return to - from < axis.stops.length - 1
}

export function withBrush(brushes: Brushes, axis: ParallelAxis, brush: Brush): Brushes {
  const changed = new Map(brushes).set(axis.title, brush)
  if (!isBrushed(axis, changed)) changed.delete(axis.title)
  return changed
}

/** The last axis is the score, on which a trial has no place until it is ranked. */
export function passes(trial: Trial, axes: readonly ParallelAxis[], brushes: Brushes): boolean {
  return axes.every((axis) => {
    if (!isBrushed(axis, brushes)) return true
    if (axis === axes.at(-1) && trial.rank === null) return false
    const [from, to] = brushOf(axis, brushes)
    const place = axis.heightOf(trial) * (axis.stops.length - 1)
    return place >= from - SLACK && place <= to + SLACK
  })
}
