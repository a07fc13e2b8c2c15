// What is written along the axes of a probed layer.
import { range } from '#shared/arrays'
import { shortenerFor } from '#shared/names'
import { nameAt, type Axis } from './values'

export interface Tick {
  /** A share of the plot's height from the top, or of its width from the left. */
  at: number
  text: string
  whole?: string
}

const ROOM_FOR_NAME = 16
const MOST_NUMBERS = 6

/** Both ends, and round numbers between them. */
function roundAmong(places: readonly number[]): number[] {
  const rough = places.length / MOST_NUMBERS
  const power = 10 ** Math.max(0, Math.floor(Math.log10(rough)))
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10)
  const first = places[0]
  const last = places[places.length - 1]
  const isClear = (place: number): boolean => Math.min(place - first, last - place) > 0.5 * step
  return places.filter((place) => place === first || place === last || (place % step === 0 && isClear(place)))
}

/** For the `places` of the axis that are drawn: each of them, or only some. */
export function ticksFor(axis: Axis, places: readonly number[] = range(axis.size), isEach = false): Tick[] {
  const shorten = shortenerFor(axis.names ?? [], ROOM_FOR_NAME)
  return (isEach ? places : roundAmong(places)).map((place) => ({
    at: (place - places[0] + 0.5) / places.length,
    text: shorten(nameAt(axis, place)),
    whole: axis.names?.at(place),
  }))
}
