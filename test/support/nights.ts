// Synthetic recordings of two channels, whose state shows in the tempo of the first.
import { range } from '#shared/arrays'
import { randomFor } from '#shared/random'

export const RATE = 10
const HERTZ = { slow: 1, fast: 3 }

/** `states` has one for each second. `timeOf` spells the time of a row, and `gains` multiply the channels. */
export function nightTable(states, { seed = 0, timeOf = (seconds) => seconds.toFixed(1), gains = [1, 1] } = {}) {
  const random = randomFor('night', seed)
  const rows = range(states.length * RATE).map((point) => {
    const wave = Math.sin((2 * Math.PI * HERTZ[states[Math.floor(point / RATE)]] * point) / RATE)
    const values = [wave + 0.1 * random.normal(), random.normal()]
    return [timeOf(point / RATE), ...values.map((value, channel) => (gains[channel] * value).toPrecision(4))].join()
  })
  return ['time,eeg,emg', ...rows].join('\n')
}

/** From [state, seconds] pairs. */
export const statesOf = (...runs) => runs.flatMap(([state, seconds]) => range(seconds).map(() => state))

/** From [onset, duration, label] rows. */
export const eventsTsv = (rows) =>
  [['onset', 'duration', 'trial_type'], ...rows].map((row) => row.join('\t')).join('\n')

/** The files of four annotated nights, for `folderWith`. */
export function annotatedNights() {
  const states = statesOf(['slow', 20], ['fast', 20])
  const events = eventsTsv([
    [0, 20, 'slow'],
    [20, 20, 'fast'],
  ])
  return Object.fromEntries(
    range(4).flatMap((seed) => [
      [`sub-0${seed}.csv`, nightTable(states, { seed })],
      [`sub-0${seed}_events.tsv`, events],
    ]),
  )
}
