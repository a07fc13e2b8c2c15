import { clamp } from '@vueuse/core'

export type Cell = [truth: number, predicted: number]

const MOVES: Partial<Record<string, Cell>> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  Home: [0, -Infinity],
  End: [0, Infinity],
}

/** Where a key leads in a confusion matrix. Undefined for a key that is not for moving. */
export function cellAfter(key: string, [truth, predicted]: Cell, classes: number): Cell | undefined {
  const move = MOVES[key]
  return move && [clamp(truth + move[0], 0, classes - 1), clamp(predicted + move[1], 0, classes - 1)]
}
