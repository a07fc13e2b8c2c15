export function range(count: number): number[] {
  const all: number[] = []
  for (let index = 0; index + 1 <= count; index++) all.push(index)
  return all
}

/** `count` positions below `size`, evenly apart. */
export const spreadOver = (size: number, count: number): number[] =>
  range(count).map((index) => Math.floor((index * size) / count))

export function sum(values: Iterable<number>): number {
  let total = 0
  for (const value of values) total += value
  return total
}

export const product = (values: readonly number[]): number => values.reduce((total, value) => total * value, 1)

export const mean = (values: readonly number[]): number => sum(values) / values.length

/** With n − 1 in the divisor, so NaN for a single value. */
export function sampleSd(values: readonly number[]): number {
  const centre = mean(values)
  return Math.sqrt(sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1))
}

export const median = (values: readonly number[]): number => {
  const sorted = [...values].sort((a, b) => a - b)
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2
}

/** The first position of the largest of `count` values, counted from `start`. */
export function argMax(values: ArrayLike<number>, start = 0, count = values.length): number {
  let best = 0
  for (let i = 1; i < count; i++) if (values[start + i] > values[start + best]) best = i
  return best
}

/** How often each of 0..size − 1 occurs. */
export function tally(values: Iterable<number>, size: number): number[] {
  const counts = new Array<number>(size).fill(0)
  for (const value of values) counts[value]++
  return counts
}

export function mapValues<Key extends string, From, To>(
  record: Readonly<Record<Key, From>>,
  change: (value: From, key: Key) => To,
): Record<Key, To> {
  const entries = Object.entries(record) as [Key, From][]
  return Object.fromEntries(entries.map(([key, value]) => [key, change(value, key)])) as Record<Key, To>
}

export const keysOf = <Key extends string>(record: Readonly<Record<Key, unknown>>): Key[] =>
  Object.keys(record) as Key[]

export const pick = <Whole, Key extends keyof Whole>(whole: Whole, keys: readonly Key[]): Pick<Whole, Key> =>
  Object.fromEntries(keys.map((key) => [key, whole[key]])) as Pick<Whole, Key>

/** As `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>()
  for (const item of items) {
    const key = keyOf(item)
    const group = groups.get(key)
    if (group) group.push(item)
    else groups.set(key, [item])
  }
  return groups
}
