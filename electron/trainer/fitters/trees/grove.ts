// Some samples and features that fit in memory together, and the trees that are grown on them.
import { range } from '#shared/arrays'
import { BUNDLE, CUT, NODE, type Kernels, type TreeJob } from '../../kernels/kernels'
import { matrixOf, rowAt, type Matrix } from '../../kernels/matrix'
import { floorsOf, widthOf, writeFeatures, type Block } from '../../transforms/transform'
import { batchFor, eachBatch, type TrainingSet, type Work } from '../estimator'
import { STORED, type Tree } from './forest'

/** The ramp's width, as a share of the feature's range in the node. */
const RAMP = 0.01
/** A node is not split below this share of the samples, which bounds the size of a tree. */
const SMALLEST_SPLIT = 1 / 1500

export interface Seedling {
  seed: number
  /** The inner part that it does without. */
  without?: number
}

export class Grove {
  private readonly features: Float32Array
  private readonly floors: Float32Array
  private readonly classes: Int32Array | undefined
  private readonly targets: Matrix | undefined
  /** The samples of a tree, sorted by class: without each part, and then without none. */
  private readonly orders: Int32Array[]

  /** `rows` are of the set, and `columns` of the features. Those are a multiple of sixteen, in random order. */
  constructor(
    private readonly blocks: readonly Block[],
    private readonly set: TrainingSet,
    private readonly rows: readonly number[],
    private readonly columns: Int32Array,
    private readonly triedShare: number,
    private readonly kernels: Kernels,
  ) {
    const { classes: all, parts } = set
    const floors = floorsOf(blocks)
    const classes = (this.classes = all && Int32Array.from(rows, (row) => all[row]))
    this.targets = classes ? undefined : set.targetsOf(rows)
    this.features = new Float32Array(rows.length * columns.length)
    this.floors = Float32Array.from(columns, (column) => floors[column])
    const partOf = new Uint8Array(set.count)
    parts.forEach((own, part) => own.forEach((row) => (partOf[row] = part)))
    const sorted = new Int32Array(range(rows.length).sort((a, b) => (classes ? classes[a] - classes[b] : 0)))
    this.orders = range(parts.length + 1).map((without) => sorted.filter((at) => partOf[rows[at]] !== without))
  }

  async load(work: Work): Promise<void> {
    const { blocks, set, rows, columns, features } = this
    const width = widthOf(blocks)
    const held = new Float32Array(Math.min(rows.length, batchFor(set, width)) * width)
    await eachBatch(set, rows, width, work, (series, first) => {
      const batch = writeFeatures(blocks, series, matrixOf(held, series.count, width))
      for (let row = 0; row < batch.rows; row++) {
        const own = rowAt(batch, row)
        for (let bundle = 0; bundle < columns.length; bundle += BUNDLE) {
          const at = bundle * rows.length + (first + row) * BUNDLE
          for (let lane = 0; lane < BUNDLE; lane++) features[at + lane] = own[columns[bundle + lane]]
        }
      }
    })
  }

  grow(seedlings: readonly Seedling[]): Tree[] {
    const { features, floors, classes, targets, set } = this
    const samples = this.rows.length
    const orders = seedlings.map(({ without = set.parts.length }) => this.orders[without])
    const job: TreeJob = {
      ...{ features, floors, samples, classes, targets: targets?.values, outputs: set.outputs },
      draws: Math.max(1, Math.round((this.triedShare * floors.length) / BUNDLE)),
      fewest: Math.max(2, Math.ceil(SMALLEST_SPLIT * samples)),
      seeds: Int32Array.from(seedlings, ({ seed }) => seed),
      orders: new Int32Array(seedlings.length * samples),
      sizes: Int32Array.from(orders, ({ length }) => length),
      counts: new Int32Array(seedlings.length),
      nodes: new Int32Array(seedlings.length * 2 * samples * NODE.width),
      cuts: new Float32Array(seedlings.length * 2 * samples * CUT.width),
    }
    orders.forEach((order, tree) => job.orders.set(order, tree * samples))
    this.kernels.growTrees(job)
    return seedlings.map((_, tree) => this.store(job, tree))
  }

  private store({ samples, counts, orders, nodes: grown, cuts, floors }: TreeJob, tree: number): Tree {
    const nodes = new Float32Array(counts[tree] * STORED.width)
    const entries: number[] = []
    for (let node = 0; node < counts[tree]; node++) {
      const from = tree * 2 * samples + node
      const feature = grown[from * NODE.width + NODE.feature]
      const to = node * STORED.width
      if (feature >= 0) {
        nodes[to + STORED.feature] = this.columns[feature]
        nodes[to + STORED.left] = grown[from * NODE.width + NODE.left]
        nodes[to + STORED.threshold] = cuts[from * CUT.width + CUT.threshold]
        nodes[to + STORED.slope] = 1 / Math.max(RAMP * cuts[from * CUT.width + CUT.range], floors[feature])
        continue
      }
      const start = tree * samples + grown[from * NODE.width + NODE.start]
      const end = tree * samples + grown[from * NODE.width + NODE.end]
      nodes[to + STORED.feature] = -1
      nodes[to + STORED.firstEntry] = entries.length / 2
      this.addMeans(orders, start, end, entries)
      nodes[to + STORED.entries] = entries.length / 2 - nodes[to + STORED.firstEntry]
    }
    return { nodes, entries: new Float32Array(entries) }
  }

  /** Of the leaf whose samples are listed in `order` from `start` to before `end`. */
  private addMeans(order: Int32Array, start: number, end: number, entries: number[]): void {
    const { classes, targets } = this
    for (let at = start, from = start; classes && at < end; at++) {
      if (at + 1 < end && classes[order[at + 1]] === classes[order[at]]) continue
      entries.push(classes[order[at]], (at + 1 - from) / (end - start))
      from = at + 1
    }
    for (let output = 0; targets && output < targets.columns; output++) {
      let total = 0
      for (let at = start; at < end; at++) total += targets.values[order[at] * targets.columns + output]
      if (total !== 0) entries.push(output, total / (end - start))
    }
  }
}
