// Takes sequences through their steps. They do not depend on each other, so each has a workgroup to itself, and a whole
// layer needs one dispatch where it would otherwise need several for each step.
import { range } from '#shared/arrays'
import { THREADS, type Plan } from '../plan'
import type { Shader, Value } from '../value'
import { powerOfTwoFrom } from './reduce'

export interface Sequences {
  /** No fewer than there are. */
  most: number
  steps: number
  /** WGSL for the row that `sequence` has at a step, and for whether it has one. */
  rowAt(shader: Shader, step: string): string
  reaches(shader: Shader, step: string): string
}

/** A row of `target` gains `vector` times some of `matrix`. Vectors give the WGSL for their entry at an index. */
export interface Accumulation {
  target: (index: string) => string
  vector: (index: string) => string
  matrix: Value
  /** Where the part of the matrix begins, and its size. */
  corner?: readonly [number, number]
  rows: number
  columns: number
}

/** A step is a list of these. Each sees what those before it wrote. They know the `sequence`, the `step` and the `row`. */
export interface Stages {
  /** For each `u` of the units. */
  eachUnit: (body: string) => string
  accumulate(accumulation: Accumulation): string
}

export interface Sweep {
  label: string
  sequences: Sequences
  /** Of all sequences and steps. */
  rows: number
  units: number
  /** The weights that a step multiplies with. */
  weights: number
  isBackward?: boolean
  step(shader: Shader, stages: Stages): string[]
}

/** Of a vector, in the workgroup's memory at a time. */
const PIECE = 1024
const UNROLLED = 4
/** Each weight is read for one product only. */
const SLOWER_THAN_TILES = 16
const FEWEST_LANES = 32
/** What a step costs a thread besides its products, counted in those. */
const STEP_OVERHEAD = 256
/** A long dispatch freezes the screen, and drivers cut it off. */
const MOST_PRODUCTS_A_THREAD = 2 ** 16

function stagesFor(shader: Shader, units: number): Stages {
  const piece = shader.shared('f32', PIECE)
  const partials = shader.shared('f32', THREADS)
  return {
    eachUnit: (body) => `for (var u = thread; u < ${units}u; u += ${THREADS}u) { ${body} }`,
    accumulate({ target, vector, matrix, corner: [top, left] = [0, 0], rows, columns }) {
      // With fewer columns than threads, several threads share one.
      const lanes = Math.min(THREADS, powerOfTwoFrom(Math.max(FEWEST_LANES, columns)))
      const sharing = THREADS / lanes
      const termAt = (k: string): string =>
        `${piece}[${k}] * ${shader.at(matrix, `(first + ${k} + ${top}u) * ${matrix.shape[1]}u + ${left}u + column`)}`
      return `for (var block = 0u; block < ${columns}u; block += ${lanes}u) {
        let column = min(block + thread % ${lanes}u, ${columns - 1}u);
        var total = 0.0;
        for (var first = 0u; first < ${rows}u; first += ${PIECE}u) {
          let count = min(${PIECE}u, ${rows}u - first);
          for (var k = thread; k < count; k += ${THREADS}u) { ${piece}[k] = ${vector('first + k')}; }
          workgroupBarrier();
          var k = thread / ${lanes}u;
          for (; k + ${(UNROLLED - 1) * sharing}u < count; k += ${UNROLLED * sharing}u) {
            total += ${range(UNROLLED)
              .map((index) => termAt(`k + ${index * sharing}u`))
              .join(' + ')};
          }
          for (; k < count; k += ${sharing}u) { total += ${termAt('k')}; }
          workgroupBarrier();
        }
        ${sharing > 1 ? `${partials}[thread] = total; workgroupBarrier();` : ''}
        if (thread < ${lanes}u && block + thread < ${columns}u) {
          for (var other = 1u; other < ${sharing}u; other++) { total += ${partials}[thread + other * ${lanes}u]; }
          ${target('column')} += total;
        }
      }`
    },
  }
}

export function sweep(plan: Plan, job: Sweep): void {
  const { label, sequences, rows, units, weights, isBackward } = job
  const { most, steps } = sequences
  const atOnce = Math.max(1, Math.floor(MOST_PRODUCTS_A_THREAD / (weights / THREADS + STEP_OVERHEAD)))
  const products = (SLOWER_THAN_TILES * rows * weights) / Math.ceil(steps / atOnce)
  for (let done = 0; done < steps; done += atOnce) {
    plan.dispatch(label, { groups: most, threads: THREADS, products }, (shader) => {
      const stages = job.step(shader, stagesFor(shader, units))
      return `let sequence = group;
        if (!(${sequences.reaches(shader, '0u')})) { return; }
        for (var done = ${shader.parameter(done)}; done < ${shader.parameter(Math.min(steps, done + atOnce))}; done++) {
          let step = ${isBackward ? `${steps - 1}u - done` : 'done'};
          if (${sequences.reaches(shader, 'step')}) {
            let row = ${sequences.rowAt(shader, 'step')};
            ${stages.map((stage) => `${stage} storageBarrier(); workgroupBarrier();`).join('\n')}
          }
        }`
    })
  }
}
