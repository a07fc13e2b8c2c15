// Relations as one array of numbers, to be kept in a file or in the database.
import type { Relations, Timeline } from '#shared/samples/dataset'

/** Each part starts with its count of samples, which is 0 if it is absent. */
export function encodeRelations({ stated, found, copies }: Relations): Float64Array {
  const partsOf = (own?: Timeline): ArrayLike<number>[] =>
    own ? [[own.lines.length, own.gap], own.lines, own.starts, own.ends] : [[0, 0]]
  const parts = [...partsOf(stated), ...partsOf(found), [copies?.length ?? 0], copies ?? []]
  const numbers = new Float64Array(parts.reduce((total, { length }) => total + length, 0))
  let at = 0
  for (const part of parts) {
    numbers.set(part, at)
    at += part.length
  }
  return numbers
}

export function decodeRelations(numbers: Float64Array): Relations {
  let at = 0
  const take = (count: number): Float64Array => numbers.subarray(at, (at += count))
  function timeline(): Timeline | undefined {
    const [count, gap] = take(2)
    return count > 0 ? { lines: new Int32Array(take(count)), starts: take(count), ends: take(count), gap } : undefined
  }
  const stated = timeline()
  const found = timeline()
  const [count] = take(1)
  return { stated, found, copies: count > 0 ? new Int32Array(take(count)) : undefined }
}
