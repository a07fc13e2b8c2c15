// The inner loops of the models without gradients, on one core, as shares of what that core can do at most.
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { findCompiler } from '#electron/runtime/programs'
import { factorise } from '#electron/trainer/fitters/ridge/cholesky'
import { BUNDLE, RIVALS, ROCKET, SHAPELET, TAPS } from '#electron/trainer/kernels/kernels'
import { matrixOf, transposed, zeros, zeros64 } from '#electron/trainer/kernels/matrix'
import { referenceKernels } from '#electron/trainer/kernels/reference/index'
import { widthOf, writeFeatures } from '#electron/trainer/transforms/transform'
import { range, sum } from '#shared/arrays'
import { compiledKernels } from '../support/kernels'
import { TRANSFORMS, walks } from '../support/methods'
import { ROOT, scratch } from '../support/setting'

function peakOfOneCore() {
  const program = join(scratch(), 'peak')
  execFileSync(findCompiler(), [
    '-std=c++17',
    '-O2',
    '-march=native',
    join(ROOT, 'test', 'bench', 'peak.cc'),
    '-o',
    program,
  ])
  return 1e9 * parseFloat(execFileSync(program, { encoding: 'utf8' }))
}

/** The quickest of a few tries. */
function secondsOf(work, tries = 5) {
  return Math.min(
    ...range(tries).map(() => {
      const start = performance.now()
      work()
      return (performance.now() - start) / 1000
    }),
  )
}

/** Additions, multiplications and comparisons that the algorithm needs, by the kernel's name. */
const OPERATIONS = {
  rocket: ({ series, table, statistics }) =>
    series.count *
    sum(
      range(table.length / ROCKET.width).map((row) => {
        const own = table.subarray(row * ROCKET.width)
        return (series.length - 2 * own[ROCKET.margin]) * (5 + own[ROCKET.biases] * (statistics === 1 ? 4 : 11))
      }),
    ),
  hydra: ({ series, groups }) => series.count * series.length * groups * RIVALS * (2 * TAPS + 9),
  shapelets: ({ series, table, dilation }) =>
    ((series.count * (series.length - 10 * dilation) * table.length) / SHAPELET.width) * (2 * SHAPELET.points + 12),
}

/** The calls of one kernel that a transform makes for some samples. */
function callsOf(transform, name, count, kernels) {
  const series = walks(count, 1, 500)
  const calls = []
  const bench = { kernels: { ...kernels, [name]: (job) => calls.push(job) }, channels: 1, length: 500 }
  const blocks = transform.blocks(transform.fit(series, bench, ['bench'], Infinity), bench)
  writeFeatures(blocks, series, zeros(count, widthOf(blocks)))
  return { operations: sum(calls.map(OPERATIONS[name])), run: (own) => calls.forEach((job) => own[name](job)) }
}

function gram(samples) {
  const a = matrixOf(walks(samples, 1, 8192).values, samples, 8192)
  const into = zeros64(samples, samples)
  return { operations: samples ** 2 * 8192, run: (own) => own.addProduct({ a, b: transposed(a), into, isLower: true }) }
}

/** In float64, whose peak is half. */
function cholesky(size) {
  const matrix = zeros64(size, size)
  function run(own) {
    matrix.values.fill(1)
    for (const at of range(size)) matrix.values[at * (size + 1)] = size
    factorise(matrix, own)
  }
  return { operations: (2 * size ** 3) / 3, run }
}

/** Three comparisons and an addition for each value that a node tries. */
function trees(samples, count) {
  const job = () => ({
    ...{ features, floors: new Float32Array(2048), samples, outputs: 4, draws: 13, fewest: 2 },
    classes: Int32Array.from(range(samples), (row) => (4 * row) / samples),
    seeds: Int32Array.from(range(count)),
    orders: Int32Array.from(range(count * samples), (at) => at % samples),
    sizes: new Int32Array(count).fill(samples),
    ...{
      counts: new Int32Array(count),
      nodes: new Int32Array(8 * count * samples),
      cuts: new Float32Array(4 * count * samples),
    },
  })
  const features = walks(1, samples, 2048).values
  const grown = job()
  compiledKernels().at(-1)[1].growTrees(grown)
  const visits = sum(
    range(grown.nodes.length / 4).map(
      (at) => (grown.nodes[4 * at + 1] > 0) * (grown.nodes[4 * at + 3] - grown.nodes[4 * at + 2]),
    ),
  )
  return { operations: 4 * 13 * BUNDLE * visits, run: (own) => own.growTrees(job()) }
}

export function innerLoops() {
  const builds = compiledKernels()
  const [, fastest] = builds.at(-1)
  for (const [, kernels] of builds) kernels.useThreads({ threads: 1 })
  const peak = peakOfOneCore()
  console.log(`        One core's peak is ${(peak / 1e9).toFixed(0)} GFLOP/s.`)
  const cases = {
    MiniRocket: (isSmall) => callsOf(TRANSFORMS.miniRocket, 'rocket', isSmall ? 4 : 256, fastest),
    MultiRocket: (isSmall) => callsOf(TRANSFORMS.multiRocketHydra, 'rocket', isSmall ? 4 : 128, fastest),
    Hydra: (isSmall) => callsOf(TRANSFORMS.multiRocketHydra, 'hydra', isSmall ? 4 : 128, fastest),
    shapelets: (isSmall) => callsOf(TRANSFORMS.randomShapelets, 'shapelets', isSmall ? 1 : 128, fastest),
    'the Gram matrix': (isSmall) => gram(isSmall ? 128 : 1536),
    "Cholesky's factor": (isSmall) => cholesky(isSmall ? 400 : 2500),
    trees: (isSmall) => trees(1000, isSmall ? 2 : 64),
  }
  for (const [name, make] of Object.entries(cases)) {
    const rateOf = (kernels, { operations, run }, tries) => operations / secondsOf(() => run(kernels), tries)
    const whole = make(false)
    const rates = builds.map(([, kernels]) => rateOf(kernels, whole))
    const shares = builds.map(([build], at) => `${((100 * rates[at]) / peak).toFixed(0)}% for ${build}`)
    const gain = rates.at(-1) / rateOf(referenceKernels, make(true), 2)
    console.log(`        ${name}: ${shares.reverse().join(', ')}; ${gain.toFixed(0)} times as fast as the TypeScript`)
  }
}
