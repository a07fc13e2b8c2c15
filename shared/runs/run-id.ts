/** Without look-alikes or vowels, and a letter first, so an id is never misread, a word, or a number. */
const LETTERS = 'bcdfghjkmnpqrstvwxz'
const DIGITS = '23456789'
const RUN_ID = new RegExp(`^[${LETTERS}][${LETTERS}${DIGITS}]{5}$`)

export const isRunId = (value: unknown): boolean => typeof value === 'string' && RUN_ID.test(value)

export function newRunId(): string {
  const pick = (from: string): string => from[Math.floor(Math.random() * from.length)]
  return pick(LETTERS) + Array.from({ length: 5 }, () => pick(LETTERS + DIGITS)).join('')
}
