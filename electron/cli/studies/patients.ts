// Resting EEG of patients and controls. Patients have more theta, most of all at Pz, and people differ widely.
import { range } from '#shared/arrays'
import { csvLine } from '#shared/csv'
import { randomFor, type Random } from '#shared/random'
import { edfBytes, type Channel } from './edf'
import { background, numbered, rhythm, varied, type Study } from './study'

const SUBJECTS = 48
const RATE = 100
const SECONDS = 40
const WINDOW = 4
/** How much of each rhythm a channel has. */
const CHANNELS = [
  { name: 'Fz', alpha: 0.4, theta: 0.2 },
  { name: 'Cz', alpha: 0.6, theta: 0.4 },
  { name: 'Pz', alpha: 0.9, theta: 1 },
  { name: 'Oz', alpha: 1, theta: 0.3 },
]

function recordingOf(random: Random, isPatient: boolean): Channel[] {
  const alpha = rhythm(random, RATE, 10 + 0.5 * random.normal(), 1.5)
  const theta = rhythm(random, RATE, 6, 1.5)
  const ownAlpha = 14 * varied(random, 0.25)
  const ownTheta = (isPatient ? 14 : 7.5) * varied(random, 0.2)
  const drowsiness = range(SECONDS / WINDOW).map(() => varied(random, 0.4))
  const alphas = Float32Array.from({ length: RATE * SECONDS }, () => ownAlpha * alpha())
  const thetas = alphas.map((_, point) => ownTheta * drowsiness[Math.floor(point / (RATE * WINDOW))] * theta())
  return CHANNELS.map(({ name, ...shares }) => {
    const noise = background(random)
    return {
      name,
      values: alphas.map((own, point) => shares.alpha * own + shares.theta * thetas[point] + 10 * noise()),
    }
  })
}

export const patients: Study = {
  description: `resting EEG of ${SUBJECTS} patients and controls at two sites, as EDF files and a manifest`,
  experiment: `name: Patients against controls
data: { path: ./manifest.csv, label: diagnosis, window: ${WINDOW} }
preprocess: { filter: iir, bands: [1, 40] }
model: { name: features, learner: linear }
score: { positive: patient, threshold: youden }
`,
  *files() {
    const rows = [['file', 'subject', 'diagnosis', 'site', 'sex']]
    const diagnoses = randomFor('patients').shuffle(range(SUBJECTS))
    for (const [index, place] of diagnoses.entries()) {
      const subject = numbered('sub-', index)
      const path = `recordings/${subject}.edf`
      const isPatient = place % 2 === 1
      yield { path, content: edfBytes(recordingOf(randomFor('patients', index), isPatient), RATE, '10.00.00') }
      rows.push([
        path,
        subject,
        isPatient ? 'patient' : 'control',
        place < SUBJECTS / 2 ? 'north' : 'south',
        place % 4 < 2 ? 'female' : 'male',
      ])
    }
    yield { path: 'manifest.csv', content: rows.map(csvLine).join('') }
  },
}
