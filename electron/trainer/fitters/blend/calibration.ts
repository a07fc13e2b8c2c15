// Turns scores into calibrated predictions, by what the inner split has shown of them.
import { constant, multiply, plus } from '../../engine/arithmetic'
import type { Node } from '../../engine/ir'
import type { Arrays } from '../../engine/learner'
import { rowAt, type Matrix } from '../../kernels/matrix'
import type { Link } from '../../tasks/link'
import type { Lesson } from './training-set'

/** The slopes and offsets of a task with probabilities, and whatever its link decides. */
export class Calibrated {
  constructor(
    readonly arrays: Arrays,
    private readonly link: Link,
    /** Whether the scores that it takes are probabilities already. */
    private readonly takesMeans: boolean,
  ) {}

  /** `inner` has a row for each of the first probes. */
  static fit(inner: Matrix, takesMeans: boolean, link: Link, lesson: Lesson, isBalanced: boolean): Calibrated {
    const rows = lesson.probes.flat().slice(0, inner.rows)
    const calibrated = new Calibrated({}, link, takesMeans)
    const evidence = {
      targets: lesson.targetsOf(rows),
      units: Int32Array.from(rows, (row) => lesson.unitOf[row]),
      isBalanced,
    }
    Object.assign(calibrated.arrays, link.probabilities?.calibrate(calibrated.scoresOf(inner), evidence))
    Object.assign(calibrated.arrays, link.decide?.(calibrated.apply(inner), lesson.truthOf(rows)))
    return calibrated
  }

  apply(given: Matrix): Matrix {
    const { probabilities } = this.link
    if (!probabilities) return given
    const { slopes, offsets } = this.arrays
    const { values, columns } = this.scoresOf(given)
    const result = { ...given, values: values.map((score, at) => score * slopes[at % columns] + offsets[at % columns]) }
    for (let row = 0; row < result.rows; row++) probabilities.activate(rowAt(result, row))
    return result
  }

  graph(given: Node): Node {
    const { probabilities } = this.link
    if (!probabilities) return given
    const [slopes, offsets] = [this.arrays.slopes, this.arrays.offsets].map((own) => constant([1, own.length], own))
    const scores = this.takesMeans ? probabilities.scoreGraph(given) : given
    return probabilities.activateGraph(plus(multiply(scores, slopes), offsets))
  }

  private scoresOf(given: Matrix): Matrix {
    const { probabilities } = this.link
    if (!probabilities || !this.takesMeans) return given
    return { ...given, values: given.values.map((probability) => probabilities.scoreOf(probability)) }
  }
}
