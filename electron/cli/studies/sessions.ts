// Motor imagery on two days. A hand's rhythm fades on the other side of the head, and the electrodes' gains change overnight.
import { range } from '#shared/arrays'
import { csvLine } from '#shared/csv'
import { randomFor, type Random } from '#shared/random'
import { background, numbered, rhythm, varied, type Study } from './study'

const SUBJECTS = 12
const SESSIONS = 2
const RATE = 100
const TRIALS = 30
/** In seconds. */
const TRIAL = { rest: 1, imagery: 2 }
const TRIAL_LENGTH = TRIAL.rest + TRIAL.imagery
const HANDS = ['left', 'right']
/** What is left of a hand's rhythm while its movement is imagined. */
const FADED = 0.72
/** How much of each hand's rhythm a channel has. */
const CHANNELS = [
  { name: 'C3', shares: [0.2, 1] },
  { name: 'Cz', shares: [0.5, 0.5] },
  { name: 'C4', shares: [1, 0.2] },
  { name: 'Pz', shares: [0.1, 0.1] },
]

function recordingCsv(random: Random, hertz: number, hands: readonly number[]): string {
  const rhythms = HANDS.map(() => rhythm(random, RATE, hertz, 2))
  const electrodes = CHANNELS.map(({ shares }) => ({ shares, gain: varied(random, 0.5), noise: background(random) }))
  const rows = range(RATE * TRIALS * TRIAL_LENGTH).map((point) => {
    const time = point / RATE
    const imagined = time % TRIAL_LENGTH >= TRIAL.rest ? hands[Math.floor(time / TRIAL_LENGTH)] : undefined
    const [left, right] = rhythms.map((next, hand) => (hand === imagined ? FADED : 1) * 12 * next())
    const values = electrodes.map(
      ({ shares, gain, noise }) => gain * (shares[0] * left + shares[1] * right + 9 * noise()),
    )
    return [time, ...values].map((value) => value.toFixed(2))
  })
  return [['time', ...CHANNELS.map(({ name }) => `${name} [uV]`)], ...rows].map(csvLine).join('')
}

const eventsCsv = (hands: readonly number[]): string =>
  [
    ['onset', 'duration', 'label'],
    ...hands.map((hand, trial) => [TRIAL_LENGTH * trial + TRIAL.rest, TRIAL.imagery, HANDS[hand]]),
  ]
    .map(csvLine)
    .join('')

export const sessions: Study = {
  description: `motor imagery of ${SUBJECTS} subjects on two days, as CSV recordings with their events`,
  experiment: `name: Unaligned
data: { path: ./manifest.csv, window: ${TRIAL.imagery} }
preprocess: { filter: iir, bands: [8, 30] }
split: { by: session }
model: { name: tangent }
`,
  *files() {
    const rows = [['file', 'events', 'subject', 'session']]
    for (const index of range(SUBJECTS)) {
      const subject = numbered('sub-', index)
      const hertz = 11 + 0.7 * randomFor('sessions', index).normal()
      for (const session of range(SESSIONS).map((day) => String(day + 1))) {
        const random = randomFor('sessions', index, session)
        const hands = random.shuffle(range(TRIALS).map((trial) => trial % HANDS.length))
        const stem = `recordings/${subject}_ses-${session}`
        yield { path: `${stem}_eeg.csv`, content: recordingCsv(random, hertz, hands) }
        yield { path: `${stem}_events.csv`, content: eventsCsv(hands) }
        rows.push([`${stem}_eeg.csv`, `${stem}_events.csv`, subject, session])
      }
    }
    yield { path: 'manifest.csv', content: rows.map(csvLine).join('') }
  },
}
