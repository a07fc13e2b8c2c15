// Small experiments, and other programs' results for them.
import { csvRows, fileWith, npyFolder, sines } from './data'

export const quick = (path = npyFolder(sines({ noise: 1 })), more = {}) => ({
  data: { path },
  model: { name: 'mlp' },
  split: { folds: 2 },
  train: { epochs: 4, batch: 16 },
  ...more,
})

export const hashesOf = ({ folds }) => folds.map(({ weightsSha256 }) => weightsSha256)
export const codesOf = ({ warnings }) => warnings.map(({ code }) => code)
export const warningsOf = ({ warnings }) => warnings.map(({ message }) => message).join('\n')

/** `cellsFor` gives the rest of the row for each held-out sample of the run. */
export async function predictionsFile(api, id, header, cellsFor) {
  const heldOut = csvRows(await api.readSplits({ id })).filter(({ role }) => role === 'test')
  const rows = heldOut.map(({ sample, repeat, fold }) => [sample, repeat, fold, ...cellsFor(Number(sample))].join())
  return fileWith('theirs.csv', [`sample,repeat,fold,${header}`, ...rows].join('\n'))
}

/** Every point of an imported log, as {name: [[step, value], ...]}, with a value that is not finite as text. */
export async function scalarsOf(api, { id, series }) {
  const found = {}
  for (const { name } of series) {
    const lines = (await api.readCurvesCsv({ ids: [id], series: [name] })).trim().split('\n').slice(1)
    found[name] = lines
      .map((line) => line.split(',').slice(-4))
      .map(([step, , , value]) => [Number(step), Number.isFinite(Number(value)) ? Number(value) : value])
  }
  return found
}

/** Or an autoencoder's codes. Row after row. */
export const probabilitiesIn = (rows) =>
  rows.flatMap((row) => Object.entries(row).flatMap(([name, cell]) => (/^(p|code)_/.test(name) ? Number(cell) : [])))

/** NaN if either is empty or they differ in length, so that no comparison with it passes. */
export const largestGap = (found, expected) =>
  found.length > 0 && found.length === expected.length
    ? found.reduce((most, value, index) => Math.max(most, Math.abs(value - expected[index])), 0)
    : NaN
