// Reading and planning at a usual size and at ten times that, for each way in which samples can be related.
import { range } from '#shared/arrays'
import { formatCount } from '#shared/format'
import { randomFor } from '#shared/random'
import { makeFolds } from '#shared/samples/splits/make'
import { commandLine, experimentFile } from '../support/cli'
import { convert } from '../support/convert'
import { fileWith, folderWith, npyFolder } from '../support/data'
import { edfBytes } from '../support/edf'
import { report } from '../support/targets'

const random = randomFor('reading')
const noise = (count) => Float32Array.from({ length: count }, () => Number(random.normal().toFixed(3)))
const cells = (count) => range(count).map(() => random.normal().toFixed(3))
const table = (header, rows, lineAt) => fileWith('a.csv', [header, ...range(rows).map(lineAt)].join('\n'))

function windows(samples, stride) {
  const values = noise(samples * stride + 64)
  const signals = new Float32Array(samples * 64).map((_, at) => values[Math.floor(at / 64) * stride + (at % 64)])
  return npyFolder({
    signals,
    labels: new Int32Array(samples).map((_, sample) => Math.floor(sample / 50) % 2),
    shape: [samples, 64],
  })
}

const KINDS = {
  'a table with an unnamed subject, a counter and rounded copies': (samples) => {
    const rows = range(samples / 2).map(() => cells(16))
    const valuesAt = (row) => rows[row] ?? rows[row - rows.length].map((cell) => Number(cell).toFixed(2))
    const header = `wer,lfd,label,${range(16).map((column) => `f${column}`)}`
    return {
      path: table(
        header,
        samples,
        (row) => `${Math.floor(row / 20)},${row},${Math.floor(row / 20) % 2},${valuesAt(row)}`,
      ),
    }
  },
  'a table of eight features': (samples) => ({
    path: table('label,a,b,c,d,e,f,g,h', samples, (row) => `${row % 2},${cells(8)}`),
  }),
  'arrays cut with overlap': (samples) => ({ path: windows(samples, 16) }),
  'arrays beside a fixed test set': (samples) => ({ path: windows(samples, 64), test: windows(samples / 5, 64) }),
  'recordings at two rates': (samples) => {
    const recording = (rate) => edfBytes({ signals: [{ name: 'Cz', rate, values: noise(100 * rate) }] })
    const files = range(samples / 100).map((file) => [
      `${'ab'[file % 2]}/S${file >> 2}_run${file % 4}.edf`,
      recording(file % 3 ? 32 : 64),
    ])
    return { path: folderWith(Object.fromEntries(files)), window: 1 }
  },
}

const USUAL = 30_000

function cpuSeconds(work) {
  const before = process.cpuUsage()
  work()
  const { user, system } = process.cpuUsage(before)
  return (user + system) / 1e6
}

/** The seconds to make every fold with its inner split. */
function planning({ by, folds, samples, groups, classes }) {
  const index = {
    labels: new Int32Array(samples).map(() => classes * random.uniform()),
    groups: new Int32Array(samples).map((_, sample) => sample % groups),
  }
  const split = { by, folds, repeats: 1, seed: 0, validation: 0.15 }
  return cpuSeconds(() => makeFolds({ split, samples: index, hasFixedTest: false, needsValidation: true }))
}

const PLANS = {
  'leave-one-group-out on 20,000 samples': [100, (folds) => ({ by: 'leave-one-group-out', groups: folds, classes: 4 })],
  'folds by group on 20,000 samples of 1,000 classes': [20, () => ({ by: 'group', groups: 400, classes: 1000 })],
}

function manyFolds() {
  for (const [kind, [folds, planOf]] of Object.entries(PLANS)) {
    const secondsFor = (own: number) => planning({ ...planOf(own), folds: own, samples: 20_000 })
    const usual = secondsFor(folds)
    const large = secondsFor(10 * folds)
    report(
      `planning ${kind}`,
      `${usual.toFixed(2)} s for ${folds} folds and ${large.toFixed(2)} s for ten times that, ${(large / usual).toFixed(1)} times`,
      '12 times or less',
      large <= 12 * usual,
    )
  }
}

const SMALL_FILES = 3000

function smallFiles() {
  const files = range(SMALL_FILES).map((file) => [
    `${'ab'[file % 2]}/S${file % 31}_${file}.csv`,
    ['ax,ay,az', ...range(32).map(() => cells(3))].join('\n'),
  ])
  const path = folderWith(Object.fromEntries(files))
  const each = (1000 * cpuSeconds(() => convert(path))) / SMALL_FILES
  report('reading a folder of small tables', `${each.toFixed(2)} ms a file`, '1 ms or less', each <= 1)
}

export async function reading() {
  manyFolds()
  smallFiles()
  for (const [kind, make] of Object.entries(KINDS)) {
    const seconds = []
    for (const samples of [USUAL, 10 * USUAL]) {
      const cli = commandLine()
      const file = experimentFile({ data: make(samples) })
      const start = performance.now()
      await cli.json('train', file, '--dry-run')
      seconds.push((performance.now() - start) / 1000)
    }
    const [usual, large] = seconds
    report(
      `reading and planning ${kind}`,
      `${usual.toFixed(1)} s for ${formatCount(USUAL)} samples and ${large.toFixed(1)} s for ten times that, ${(large / usual).toFixed(1)} times`,
      '12 times or less',
      large <= 12 * usual,
    )
  }
}
