// How often intervals and tests by subject are right, in synthetic studies.
import {
  coverageOf,
  crossValidatedCoverage,
  decoding,
  diagnosis,
  falseAlarmsBySubject,
  measurement,
} from '../support/coverage'
import { report } from '../support/targets'

const STUDIES = 2000
const LEAST = 0.93
const percent = (share) => `${(100 * share).toFixed(1)}%`

const SIMULATED = {
  'a diagnosis at chance': diagnosis({ gap: 0 }),
  'a diagnosis of AUC 0.76': diagnosis({ gap: 1 }),
  'a diagnosis of AUC 0.90': diagnosis({ gap: 1.8 }),
  'a diagnosis of AUC 0.98': diagnosis({ gap: 3 }),
  'a diagnosis that one in five has': diagnosis({ gap: 1.8, prevalence: 0.2 }),
  "a diagnosis's windows": diagnosis({ gap: 1.5, windows: 12, bySubject: false }),
  'four classes in every subject': decoding({ classes: 4, skill: 1.5, windows: 16 }),
  'a measurement': measurement({ noise: 1 }),
}

function intervals() {
  for (const [name, study] of Object.entries(SIMULATED)) {
    for (const subjects of [20, 60]) {
      const all = Object.entries(coverageOf(study, subjects, STUDIES))
      const [metric, { covered }] = all.reduce((a, b) => (b[1].covered < a[1].covered ? b : a))
      report(
        `${name}, ${subjects} subjects`,
        `${percent(covered)} at least, for ${metric}`,
        percent(LEAST),
        covered >= LEAST,
      )
    }
  }
  for (const gap of [0, 1, 1.8, 3]) {
    const shares = [2, 20].flatMap((features) =>
      [20, 60].map((subjects) => crossValidatedCoverage({ gap, features }, subjects, STUDIES)),
    )
    report(
      `cross-validated AUC, a gap of ${gap}`,
      shares.map(percent).join(', '),
      percent(LEAST),
      Math.min(...shares) >= LEAST,
    )
  }
  for (const gap of [0, 1.8]) {
    const share = falseAlarmsBySubject({ gap, features: 10 }, 40, STUDIES)
    report(`equal methods told apart by subject, a gap of ${gap}`, percent(share), '6% or less', share <= 0.06)
  }
}

export const subjectChecks = { intervals }
