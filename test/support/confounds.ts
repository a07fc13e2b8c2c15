// Synthetic studies in which a column does or does not go with the label.
import { range } from '#shared/arrays'
import { levelledColumns } from '#shared/attributes/columns'
import { confoundsAmong } from '#shared/attributes/confounds'
import { randomFor } from '#shared/random'

function attribute(name, cells, isMeasured = false) {
  const values = [...new Set(cells)].sort((a, b) => a - b)
  return { name, isMeasured, values: values.map(String), codes: Int32Array.from(cells, (cell) => values.indexOf(cell)) }
}

/**
 * Subjects have from 5 to 44 samples. `label` is `diagnosis`, `target` (a number for each subject) or `trials` (each
 * subject's own mix of two classes, in runs). `agreement` is how often the site follows the subject's label.
 */
export function confoundsIn({ seed, subjects = 40, label = 'diagnosis', agreement = 0 }) {
  const random = randomFor('confounds', seed, subjects, label)
  const draw = (count) => Math.floor(random.uniform() * count)
  const rows = range(subjects).flatMap((subject) => {
    const own = random.uniform()
    const site = random.uniform() < agreement ? Number(own < 0.5) : draw(2)
    const facts = { subject, site, sex: draw(2), device: draw(5), age: 20 + draw(60), target: own }
    const trials = range(9).map(() => Number(random.uniform() > own))
    const count = 5 + draw(40)
    return range(count).map((sample) => ({
      ...facts,
      session: Math.floor((2 * sample) / count),
      label: label === 'trials' ? trials[Math.floor(sample / 5)] : Number(own < 0.5),
    }))
  })
  const columnOf = (key) => rows.map((row) => row[key])
  const study = {
    labels: Int32Array.from(columnOf('label')),
    groups: Int32Array.from(columnOf('subject')),
    targets: label === 'target' ? Float64Array.from(columnOf('target')) : undefined,
    attributes: ['site', 'sex', 'device', 'session', 'age'].map((name) =>
      attribute(name, columnOf(name), name === 'age'),
    ),
  }
  const columns = levelledColumns(study)
  const found = confoundsAmong(columns, study)
  return Object.fromEntries(columns.flatMap(({ name }, place) => (found[place] ? [[name, found[place]]] : [])))
}
