import { inPlace, type PartKind } from '#shared/explain/explanation'

export interface Bar {
  name: string
  index: number
  drop: number
  /** Over folds. */
  sd?: number | null
}

/** Time and frequency read best in their own order. */
export const isRanked = (kind: PartKind): boolean => kind === 'channels' || kind === 'regions'

export const inShownOrder = (kind: PartKind, bars: readonly Bar[]): Bar[] =>
  isRanked(kind) ? bars.toSorted((a, b) => b.drop - a.drop) : inPlace(bars)

/** From the lowest to the highest end of any spread, with 0. */
export function extentOf(bars: readonly Bar[]): [number, number] {
  const ends = bars.flatMap(({ drop, sd }) => [drop - (sd ?? 0), drop + (sd ?? 0)])
  return [Math.min(0, ...ends), Math.max(0, ...ends)]
}
