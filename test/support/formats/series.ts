// What the example of every format holds.

/** One channel, labelled up and down in turn. */
export const SERIES = [
  [1, 5, 2, 7],
  [8, 3, 6, 4],
  [2, 9, 1, 3],
  [7, 0, 5, 2],
]
export const LABELS = ['up', 'down', 'up', 'down']

/** The series one after the other, at 4 Hz. */
export const POINTS = SERIES.flat()
export const EVENTS = LABELS.map((label, second) => [second, 1, label])
