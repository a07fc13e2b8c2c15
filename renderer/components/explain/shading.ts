/** The largest size among drops of either sign, which gets the strongest shade. */
export const largestOf = (drops: readonly number[]): number => Math.max(0, ...drops.map(Math.abs))

/** The accent for what helped, and the colour of warnings for what misled. What lies below stays legible. */
export function shadeOf(drop: number, largest: number): string {
  const strength = Math.round(60 * (Math.abs(drop) / largest || 0))
  return `color-mix(in srgb, var(${drop < 0 ? '--warn' : '--accent'}) ${strength}%, transparent)`
}
