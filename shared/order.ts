// The order in which people expect names. What decides folds or class indices has an order of its own, which must never change.

/** A version such as 1.2.10, whose parts count one by one; a number by itself, as in lr=1e-4; or one inside a word, as in run2. */
const NUMBER = /\d+(?:\.\d+){2,}|(?<![^\s=:,([])-?\d+(?:\.\d+)?(?:e[-+]?\d{1,3})?(?![a-z\d]|\.\d)|\d+(?:\.\d+)?/g

const bits = new DataView(new ArrayBuffer(8))
const SIGN = 0x80000000
const hex = (word: number): string => (word >>> 0).toString(16).padStart(8, '0')

/** Floats sort as their bits do, once the negative ones are turned round. The first 0 keeps the place of a digit among other characters. */
function keyOfNumber(text: string): string {
  bits.setFloat64(0, Number(text))
  const high = bits.getUint32(0)
  const low = bits.getUint32(4)
  return high >= SIGN ? `0${hex(~high)}${hex(~low)}` : `0${hex(high | SIGN)}${hex(low)}`
}

const keyOfMatch = (text: string): string =>
  Number.isNaN(Number(text)) ? text.split('.').map(keyOfNumber).join('.') : keyOfNumber(text)

/** Text whose plain order is the natural order of names: by the value of their numbers, whatever their letter case and accents. */
export function naturalKey(name: string): string {
  const folded = name
    .toLowerCase()
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '')
  // The name itself decides between those that are otherwise alike, such as S01 and s1.
  return `${folded.replace(NUMBER, keyOfMatch)}\u0001${name}`
}

const byText = (a: string, b: string): number => Number(a > b) - Number(a < b)

export const byName = (a: string, b: string): number => byText(naturalKey(a), naturalKey(b))

/** For long lists, since it works out each key only once. */
export const sortedByName = <Item>(items: readonly Item[], nameOf: (item: Item) => string): Item[] =>
  items
    .map((item) => ({ item, key: naturalKey(nameOf(item)) }))
    .sort((a, b) => byText(a.key, b.key))
    .map(({ item }) => item)
