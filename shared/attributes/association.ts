// How well a column's levels predict some outcomes in units that were left out, and whether chance could do as much.
import { argMax, range, sum } from '../arrays'
import { randomFor } from '../random'

/** A class as 1 among 0s, or the targets. */
export interface Outcomes {
  width: number
  /** Calls `add` with each of the sample's values that is not 0. */
  each(sample: number, add: (outcome: number, value: number) => void): void
}

/** What is independent of each other. */
export interface Units {
  /** For each sample. */
  numbers: ArrayLike<number>
  /** Each counts once, however many samples it has. Otherwise each sample does. */
  weighAlike: boolean
}

/** Weighted, by level and outcome. */
interface Sums {
  weights: Float64Array
  values: Float64Array
  squares: Float64Array
}

/** More units than this are dealt into as many parts, which are as independent. */
const MOST_PARTS = 128
const FLIPS = 4999
const TINY = 1e-9

export class Association {
  readonly units: number
  private readonly parts: Sums[]
  private readonly total: Sums
  private readonly width: number
  private readonly weight: number

  /** Samples whose level is −1 have no part in it. */
  constructor(
    levels: Int32Array,
    private readonly count: number,
    outcomes: Outcomes,
    { numbers: unitOf, weighAlike }: Units,
  ) {
    const { width } = outcomes
    const sizes = new Map<number, number>()
    levels.forEach((level, sample) => level >= 0 && sizes.set(unitOf[sample], (sizes.get(unitOf[sample]) ?? 0) + 1))
    const partOf = new Map(
      randomFor('parts')
        .shuffle([...sizes.keys()])
        .map((unit, place) => [unit, place % MOST_PARTS]),
    )
    const empty = (): Sums => ({
      weights: new Float64Array(count),
      values: new Float64Array(count * width),
      squares: new Float64Array(count * width),
    })
    this.units = sizes.size
    this.width = width
    this.parts = range(Math.min(MOST_PARTS, sizes.size)).map(empty)
    this.total = empty()
    levels.forEach((level, sample) => {
      if (level < 0) return
      const weight = weighAlike ? 1 / (sizes.get(unitOf[sample]) ?? 1) : 1
      for (const sums of [this.parts[partOf.get(unitOf[sample]) ?? 0], this.total]) {
        sums.weights[level] += weight
        outcomes.each(sample, (outcome, value) => {
          sums.values[level * width + outcome] += weight * value
          sums.squares[level * width + outcome] += weight * value * value
        })
      }
    })
    this.weight = sum(this.total.weights)
  }

  /** The outcomes that vary. */
  varying(): number[] {
    return range(this.width).filter((outcome) => this.varianceOf(outcome) > TINY * this.meanOf(outcome) ** 2)
  }

  /** For classes. Each part is given the class that the other parts have most of at its level, for that class's size. */
  balancedAccuracy(): number {
    const { total, width } = this
    const classes = this.varying()
    const sizes = classes.map((outcome) => this.across(total.values, outcome))
    let recalls = 0
    for (const part of this.parts) {
      for (const level of range(this.count).filter((own) => part.weights[own] > 0)) {
        const own = classes.map((outcome, place) => part.values[level * width + outcome] / sizes[place])
        const others = classes.map(
          (outcome, place) => total.values[level * width + outcome] / sizes[place] - own[place],
        )
        // A level that no other part has leaves a guess.
        recalls += sum(others) > TINY ? own[argMax(others)] : sum(own) / classes.length
      }
    }
    return recalls / classes.length
  }

  /** Of its variance, where each part is given the other parts' mean at its level. */
  explained(outcome: number): number {
    const { total, width } = this
    let error = 0
    for (const { weights, values, squares } of this.parts) {
      for (let level = 0; level < this.count; level++) {
        const at = level * width + outcome
        const rest = total.weights[level] - weights[level]
        const guess = rest > TINY ? (total.values[at] - values[at]) / rest : this.meanOf(outcome)
        error += squares[at] - 2 * guess * values[at] + guess * guess * weights[level]
      }
    }
    return 1 - error / (this.weight * this.varianceOf(outcome))
  }

  /**
   * A sign-flip test of the covariances between levels and outcomes. Whole parts change sign, so it holds however alike a
   * unit's samples are, and whether the column, the label or both belong to the unit.
   */
  p(): number {
    const scores = this.parts.map((part) => this.covariancesOf(part))
    const products = scores.map((a) => scores.map((b) => a.reduce((total, value, at) => total + value * b[at], 0)))
    const strengthOf = (signs: readonly number[]): number =>
      products.reduce((all, row, a) => all + signs[a] * row.reduce((own, value, b) => own + signs[b] * value, 0), 0)
    const observed = strengthOf(scores.map(() => 1))
    const random = randomFor('signs')
    const flipped = range(FLIPS).map(() => strengthOf(scores.map(() => (random.uniform() < 0.5 ? -1 : 1))))
    return (flipped.filter((strength) => strength >= observed * (1 - TINY)).length + 1) / (FLIPS + 1)
  }

  private covariancesOf({ weights, values }: Sums): number[] {
    const weight = sum(weights)
    const levels = range(this.count).filter((level) => this.total.weights[level] > 0)
    return this.varying().flatMap((outcome) => {
      const mean = this.meanOf(outcome)
      const variance = this.varianceOf(outcome)
      const surplus = this.across(values, outcome) - mean * weight
      return levels.map((level) => {
        const share = this.total.weights[level] / this.weight
        return (
          (values[level * this.width + outcome] - mean * weights[level] - share * surplus) / Math.sqrt(share * variance)
        )
      })
    })
  }

  private across(sums: Float64Array, outcome: number): number {
    return sum(range(this.count).map((level) => sums[level * this.width + outcome]))
  }

  private meanOf(outcome: number): number {
    return this.across(this.total.values, outcome) / this.weight
  }

  private varianceOf(outcome: number): number {
    return this.across(this.total.squares, outcome) / this.weight - this.meanOf(outcome) ** 2
  }
}
