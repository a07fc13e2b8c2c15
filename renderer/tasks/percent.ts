import { formatScore } from '#shared/format'

/** With the very digits of the score that it stands beside. */
export const percentOf = (share: number): string => `${Number((100 * Number(formatScore(share))).toFixed(1))}%`
