// Charts take turns to draw, one a frame, so that five with new points do not stall the page together.
const waiting = new Set<() => void>()

function drawNext(): void {
  const [draw] = waiting
  waiting.delete(draw)
  if (waiting.size > 0) requestAnimationFrame(drawNext)
  draw()
}

export function drawInTurn(draw: () => void): void {
  if (waiting.size === 0) requestAnimationFrame(drawNext)
  waiting.add(draw)
}
