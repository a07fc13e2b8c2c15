// Short nights of sleep, with their hypnograms, and one more night that nobody has scored.
import { mapValues, range } from '#shared/arrays'
import { csvLine } from '#shared/csv'
import { randomFor, type Random } from '#shared/random'
import { edfBytes } from './edf'
import { background, numbered, rhythm, varied, type Study } from './study'

const SUBJECTS = 6
const RATE = 50
const EPOCH = 30
const HOURS = 3
const EPOCHS = (3600 * HOURS) / EPOCH

const RHYTHMS = {
  delta: { hertz: 1.2, width: 1 },
  theta: { hertz: 5.5, width: 2 },
  alpha: { hertz: 10, width: 1.5 },
  spindles: { hertz: 13, width: 1 },
  eyes: { hertz: 0.6, width: 1 },
}

/** In microvolts. */
const STAGES = {
  W: { delta: 8, theta: 6, alpha: 16, spindles: 3, eyes: 40 },
  N1: { delta: 12, theta: 12, alpha: 8, spindles: 4, eyes: 20 },
  N2: { delta: 21, theta: 11, alpha: 5, spindles: 8, eyes: 10 },
  N3: { delta: 50, theta: 10, alpha: 4, spindles: 5, eyes: 8 },
  REM: { delta: 11, theta: 13, alpha: 5, spindles: 2.5, eyes: 40 },
  Movement: { delta: 60, theta: 30, alpha: 30, spindles: 30, eyes: 80 },
}
type Stage = keyof typeof STAGES

/** One cycle of sleep, with each stage's usual number of epochs. */
const CYCLE: [Stage, number][] = [
  ['W', 18],
  ['N1', 14],
  ['N2', 36],
  ['N3', 34],
  ['Movement', 1],
  ['N2', 24],
  ['REM', 30],
]

interface Bout {
  stage: Stage
  first: number
  epochs: number
}

function hypnogramOf(random: Random): Bout[] {
  const bouts: Bout[] = []
  for (let first = 0; first < EPOCHS;) {
    const [stage, usual] = CYCLE[bouts.length % CYCLE.length]
    const epochs = Math.min(EPOCHS - first, Math.ceil(usual * varied(random, 0.3)))
    bouts.push({ stage, first, epochs })
    first += epochs
  }
  return bouts
}

function nightEdf(random: Random, bouts: readonly Bout[]): Uint8Array {
  const sources = mapValues(RHYTHMS, ({ hertz, width }) => ({
    next: rhythm(random, RATE, hertz, width),
    gain: varied(random, 0.12),
  }))
  const noise = background(random)
  const eeg = new Float32Array(EPOCHS * EPOCH * RATE)
  const eog = new Float32Array(eeg.length)
  const stages = bouts.flatMap(({ stage, epochs }) => range(epochs).map(() => stage))
  stages.forEach((stage, epoch) => {
    const { delta, theta, alpha, spindles, eyes } = mapValues(sources, ({ next, gain }, name) => {
      const amplitude = gain * STAGES[stage][name] * varied(random, 0.3)
      return () => amplitude * next()
    })
    for (let point = epoch * EPOCH * RATE; point < (epoch + 1) * EPOCH * RATE; point++) {
      eeg[point] = delta() + theta() + alpha() + spindles() + 8 * noise()
      eog[point] = eyes() + 0.2 * eeg[point] + 4 * random.normal()
    }
  })
  const channels = [
    { name: 'EEG Fpz-Cz', values: eeg },
    { name: 'EOG horizontal', values: eog },
  ]
  return edfBytes(channels, RATE, '23.00.00')
}

const hypnogramCsv = (bouts: readonly Bout[]): string =>
  [['onset', 'duration', 'label'], ...bouts.map(({ stage, first, epochs }) => [EPOCH * first, EPOCH * epochs, stage])]
    .map(csvLine)
    .join('')

export const sleep: Study = {
  description: `${SUBJECTS} scored nights of ${HOURS} hours and one unscored, as EDF files and hypnograms`,
  experiment: `name: Sleep stages
data:
  path: ./manifest.csv
  window: ${EPOCH}
  labelMap: { W: wake, N1: N1, N2: N2, N3: N3, REM: REM }
split: { by: leave-one-group-out }
model: { name: features, learner: linear }
`,
  *files() {
    const rows = [['file', 'hypnogram', 'subject']]
    for (const index of range(SUBJECTS)) {
      const random = randomFor('sleep', index)
      const subject = numbered('sub-', index)
      const bouts = hypnogramOf(random)
      const stem = `nights/${subject}`
      yield { path: `${stem}.edf`, content: nightEdf(random, bouts) }
      yield { path: `${stem}_hypnogram.csv`, content: hypnogramCsv(bouts) }
      rows.push([`${stem}.edf`, `${stem}_hypnogram.csv`, subject])
    }
    yield { path: 'manifest.csv', content: rows.map(csvLine).join('') }
    const random = randomFor('sleep', SUBJECTS)
    yield { path: 'new-night.edf', content: nightEdf(random, hypnogramOf(random)) }
  },
}
