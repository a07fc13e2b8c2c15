// Student's t distribution for whole degrees of freedom, where it is a finite trigonometric sum.

/** P(T ≤ t). */
export function tCdf(t: number, degrees: number): number {
  const angle = Math.atan(t / Math.sqrt(degrees))
  const sin = Math.sin(angle)
  const cos = Math.cos(angle)
  const isOdd = degrees % 2 === 1
  let term = isOdd ? cos : 1
  let total = 0
  for (let power = Number(isOdd); power <= degrees - 2; power += 2) {
    total += term
    term *= (cos * cos * (power + 1)) / (power + 2)
  }
  const signedShare = isOdd ? (2 * (angle + sin * total)) / Math.PI : sin * total
  return Math.min(1, Math.max(0, (1 + signedShare) / 2))
}

/** The t below which `share` lies. Bisects on the angle, whose range is finite. */
export function tQuantile(share: number, degrees: number): number {
  let low = -Math.PI / 2
  let high = Math.PI / 2
  for (let halving = 0; halving < 60; halving++) {
    const middle = (low + high) / 2
    if (tCdf(Math.tan(middle), degrees) < share) low = middle
    else high = middle
  }
  return Math.tan((low + high) / 2)
}
