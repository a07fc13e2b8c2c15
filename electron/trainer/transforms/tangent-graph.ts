// The tangent space as a graph. No export format can find eigenvalues, so the logarithm is made of matrix products.
import { range, sum } from '#shared/arrays'
import { clip, constant, divide, log, matMul, multiply, plus, reduce, square, subtract } from '../engine/arithmetic'
import type { Node } from '../engine/ir'
import { conv, gather, NO_PADDING, reshape, transpose } from '../engine/ops'

/** This share of 1 + the trace is added to every eigenvalue, which keeps their ratios within reach of float32. */
export const LEAST_EIGENVALUE = 1e-5
/** Enough to square 1 − that share down to nothing. */
const SQUARINGS = 21
const DEGREE = 7
const TINY = 1e-30
const HUGE = 3e38

/** Of ln(1 + x) from 0 to 1, in rising powers of 2x − 1. It is Chebyshev's series, whose terms fall by 3 − √8. */
function logarithmTerms(): number[] {
  const ratio = 3 - Math.sqrt(8)
  const polynomials = [[1], [0, 1]]
  for (let degree = 2; degree <= DEGREE; degree++) {
    const [before, last] = polynomials.slice(-2)
    polynomials.push([0, ...last].map((own, power) => 2 * own - (before[power] ?? 0)))
  }
  const weightOf = (degree: number): number =>
    degree === 0 ? -Math.log(4 * ratio) : (-2 * (-ratio) ** degree) / degree
  return range(DEGREE + 1).map((power) => sum(polynomials.map((own, degree) => weightOf(degree) * (own[power] ?? 0))))
}

const identityOf = (size: number, scale = 1): Node =>
  constant(
    [1, size, size],
    range(size * size).map((at) => (at % (size + 1) === 0 ? scale : 0)),
  )

const totalOf = (matrix: Node): Node => reduce('sum', reduce('sum', matrix, 2), 1)

/**
 * For eigenvalues from 0 to 1. With E = I − A, the product of A, I + E, I + E², I + E⁴ and so on is I, so ln A is minus
 * the sum of those factors' logarithms. A small eigenvalue of A is lost in E, so each product so far is kept instead.
 */
function logarithmOf(matrix: Node): Node {
  const size = matrix.shape[1]
  const identity = identityOf(size)
  const terms = logarithmTerms()
  const diagonals = terms.map((term) => identityOf(size, term))
  const parts: Node[] = []
  for (
    let product = matrix;
    parts.length < SQUARINGS;
    product = subtract(plus(product, product), matMul(product, product))
  ) {
    const x = subtract(identity, plus(product, product))
    let part = plus(multiply(x, terms[DEGREE]), diagonals[DEGREE - 1])
    for (let power = DEGREE - 2; power >= 0; power--) part = plus(matMul(part, x), diagonals[power])
    parts.push(part)
  }
  return multiply(
    parts.reduce((total, part) => plus(total, part)),
    -1,
  )
}

/** `x` is [batch, channels, points], and centred. `cells` are the places of the features in the matrix. */
export function tangentGraph(
  x: Node,
  whitener: Float32Array,
  cells: readonly number[],
  weights: readonly number[],
): Node {
  const [, size, points] = x.shape
  const identity = identityOf(size)
  const byPoint = transpose(x, [0, 2, 1])
  const covarianceOf = (rows: Node): Node => multiply(matMul(transpose(rows, [0, 2, 1]), rows), 1 / points)

  const plain = covarianceOf(byPoint)
  const trace = totalOf(multiply(plain, identity))
  // Over the trace, so that the signal's unit cannot underflow.
  const squares = totalOf(square(divide(plain, clip(trace, TINY, HUGE))))
  const divisor = clip(multiply(subtract(squares, 1 / size), points + 1), TINY, HUGE)
  const share = clip(divide(plus(squares, 1), divisor), 0, 1)

  // Whitening the signal rather than its covariance loses only half as many digits.
  const kernel = constant([1, 1, size, size], whitener)
  const whitened = conv(reshape(byPoint, [1, points, size]), kernel, { strides: [1, 1], padding: NO_PADDING })
  const twice = range(size * size).map((at) =>
    sum(range(size).map((term) => whitener[at - (at % size) + term] * whitener[term * size + (at % size)])),
  )
  const shrunk = plus(
    multiply(covarianceOf(reshape(whitened, [points, size])), subtract(1, share)),
    multiply(multiply(share, multiply(trace, 1 / size)), constant([1, size, size], twice)),
  )
  const bound = plus(totalOf(multiply(shrunk, identity)), 1)
  const unit = plus(divide(shrunk, bound), identityOf(size, LEAST_EIGENVALUE))
  const logarithm = plus(logarithmOf(unit), multiply(log(bound), identity))
  return multiply(gather(reshape(logarithm, [size * size]), 1, cells), constant([1, cells.length], weights))
}
