// Drawing takes time from the trainers, so a window that nobody has touched lately follows a run more slowly.
const ATTENTIVE_MS = 4000

let touchedAt = -Infinity
for (const event of ['pointermove', 'pointerdown', 'keydown', 'wheel']) {
  addEventListener(event, () => (touchedAt = performance.now()), { passive: true, capture: true })
}

/** What began to show at `since` counts as touched then. */
export const isAtRest = (since: number): boolean => performance.now() - Math.max(touchedAt, since) > ATTENTIVE_MS
