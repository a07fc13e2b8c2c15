// What a ridge would predict for each unit if it were fitted without it, from the Gram matrix and with no refit.
import type { Kernels } from '../../kernels/kernels'
import { columnSums, copyInto, rowAt, someRows, transposed, zeros64, type Matrix64 } from '../../kernels/matrix'
import { factorise, invert, partOf, solve } from './cholesky'

export interface Trial {
  penalty: number
  /** The weights are the features' transpose times these. */
  coefficients: Matrix64
  intercepts: Float64Array
  /** Of each sample, when its unit is left out. */
  residuals: Matrix64
  error: number
}

export class LeftOutRidge {
  /** A centred sample's mean squared length. */
  readonly scale: number
  private readonly rowMeans: Float64Array
  private readonly grandMean: number
  private readonly targetMeans: Float64Array
  private readonly factor: Matrix64

  /** The rows of a unit lie together, and `sizes` counts them. Only the Gram matrix's lower triangle is read. */
  constructor(
    private readonly gram: Matrix64,
    private readonly targets: Matrix64,
    private readonly sizes: readonly number[],
    private readonly kernels: Kernels,
  ) {
    const count = gram.rows
    const means = (this.rowMeans = new Float64Array(count))
    let trace = 0
    for (let row = 0; row < count; row++) {
      const own = rowAt(gram, row)
      for (let column = 0; column < row; column++) {
        means[row] += own[column] / count
        means[column] += own[column] / count
      }
      means[row] += own[row] / count
      trace += own[row]
    }
    this.grandMean = means.reduce((total, mean) => total + mean) / count
    this.scale = Math.max(0, trace / count - this.grandMean)
    this.targetMeans = columnSums(targets).map((total) => total / count)
    this.factor = zeros64(count, count)
  }

  attempt(penalty: number): Trial | undefined {
    const { gram, factor, rowMeans, targets, targetMeans, kernels } = this
    const count = gram.rows
    // Centring leaves the constant vector an eigenvalue of 0. Raising that keeps the inverse well scaled.
    const shift = this.grandMean + this.scale / count
    for (let row = 0; row < count; row++) {
      const from = rowAt(gram, row)
      const to = rowAt(factor, row)
      for (let column = 0; column <= row; column++) to[column] = from[column] - rowMeans[row] - rowMeans[column] + shift
      to[row] += penalty
    }
    if (!factorise(factor, kernels)) return undefined
    const centred = targets.values.map((value, at) => value - targetMeans[at % targets.columns])
    const coefficients = solve(factor, { ...targets, values: centred }, kernels)
    const intercepts = targetMeans.slice()
    centred.forEach((own, at) => (intercepts[at % targets.columns] -= own * rowMeans[Math.floor(at / targets.columns)]))

    invert(factor, kernels)
    const residuals = copyInto(zeros64(count, targets.columns), coefficients)
    if (!this.leaveOut(residuals, 1 / ((penalty + this.scale) * count))) return undefined
    const error = residuals.values.reduce((total, own) => total + own * own, 0)
    return { penalty, coefficients, intercepts, residuals, error }
  }

  /** Solves each unit's rows by its own block of the inverse, less `constant`, which is the intercept's part in it. */
  private leaveOut(rows: Matrix64, constant: number): boolean {
    const { factor, kernels } = this
    const diagonal = new Float64Array(factor.rows)
    for (let row = 0; row < factor.rows; row++) {
      const own = rowAt(factor, row)
      for (let column = 0; column <= row; column++) diagonal[column] += own[column] * own[column]
    }
    let first = 0
    for (const size of this.sizes) {
      if (size === 1) {
        const own = rowAt(rows, first)
        for (let output = 0; output < own.length; output++) own[output] /= diagonal[first] - constant
      } else {
        const columns = partOf(factor, first, factor.rows, first, first + size)
        const into = zeros64(size, size)
        into.values.fill(-constant)
        kernels.addProduct({ a: transposed(columns), b: columns, into, isLower: true })
        if (!factorise(into, kernels)) return false
        solve(into, someRows(rows, first, size), kernels)
      }
      first += size
    }
    return true
  }
}
