// The tiled matrix product. Its operands are found through functions of row and depth, so convolutions are products too,
// with no copy of their windows.
import { product, range } from '#shared/arrays'
import type { Shape } from '../../ir'
import type { Plan } from '../plan'
import { NONE } from '../source'
import { empty, reshaped, type Shader, type Value } from '../value'
import { powerOfTwoFrom, reduced, SUM } from './reduce'

export interface Operand {
  value: Value
  /**
   * A function's body, from the matrix's number `z`, the `side` (a row of the first operand, a column of the second) and
   * the depth `k`, to a flat index. `NONE` stands for a zero.
   */
  index(shader: Shader): string
  /** The axis along which neighbours lie together in memory, and how many do. */
  along: 'side' | 'depth'
  run: number
}

export interface Product {
  label: string
  a: Operand
  b: Operand
  rows: number
  /** Must not depend on the batch. */
  columns: number
  depth: number
  matrices?: number
  shape: Shape
  /** A function's body, from `z` and `row` to the row of the result that it fills, or `NONE`. By default they are in order. */
  placeRow?: (shader: Shader) => string
}

/** A thread works out blocks of 4 × 4, which it keeps in registers: `stack` of them, one below the other. */
interface Tile {
  /** In blocks. */
  down: number
  across: number
  stack: number
}

/** The depth that is brought into the workgroup's memory at a time. The widest tiles then take 12.5 of its 16 KiB. */
const SLAB = 16
const MOST_ACROSS = 16
/** Fewer workgroups than this leave much of a large GPU idle. */
const ENOUGH_GROUPS = 256
const SHALLOWEST_SPLIT = 128
/** A longer sum loses digits, and makes for a dispatch that a driver may take for hung. */
const DEEPEST_SPLIT = 2 ** 14

function tileFor({ rows, columns, matrices = 1 }: Product): Tile {
  const across = Math.max(2, Math.min(MOST_ACROSS, powerOfTwoFrom(columns / 4)))
  const groupsWith = (down: number): number => matrices * Math.ceil(rows / 4 / down) * Math.ceil(columns / 4 / across)
  if (across < 8) return { down: rows > 64 ? 32 : 16, across, stack: 1 }
  if (rows > 64 && groupsWith(32) >= ENOUGH_GROUPS) return { down: 32, across, stack: 2 }
  return { down: rows > 32 ? 16 : 8, across, stack: 1 }
}

/** Defines a function that gives four neighbours, with zeros past the `sides` and the depth's `end`. */
function defineLoad(shader: Shader, operand: Operand): string {
  const { value, along, run } = operand
  const index = shader.define(`(z: u32, side: u32, k: u32) -> u32 { ${operand.index(shader)} }`)
  const guarded = (type: string, read: string): string =>
    shader.define(`(z: u32, side: u32, k: u32, sides: u32, end: u32) -> ${type} {
      let at = ${index}(z, side, k);
      if (side >= sides || k >= end || at == ${NONE}) { return ${type}(); }
      return ${read};
    }`)
  if (run % 4 === 0) return guarded('vec4f', shader.vectorAt(value, 'at / 4u'))
  const one = guarded('f32', shader.at(value, 'at'))
  return shader.define(`(z: u32, side: u32, k: u32, sides: u32, end: u32) -> vec4f {
    var four = vec4f();
    for (var next = 0u; next < 4u; next++) {
      four = vec4f(four.yzw, ${one}(z, ${along === 'side' ? 'side + next, k' : 'side, k + next'}, sides, end));
    }
    return four;
  }`)
}

/** One operand's slab in the workgroup's memory. Each block is four vectors, which lie as they do in its tensor. */
interface Slab {
  fill: string
  /** Reads a block into four names that begin with `name`. */
  read(name: string, block: string): string
  /** One number of a block that has been read. */
  number(name: string, side: number, k: number): string
}

function slabOf(shader: Shader, operand: Operand, blocks: number, threads: number, first: string, sides: string): Slab {
  const load = defineLoad(shader, operand)
  // One spare vector in each line keeps threads that write a column from queueing for one bank of the memory.
  const line = blocks + 1
  const memory = shader.shared('vec4f', SLAB * line)
  const isByDepth = operand.along === 'depth'
  const where = isByDepth
    ? `let side = e / ${SLAB / 4}u; let k = e % ${SLAB / 4}u * 4u; let line = k + side % 4u;`
    : `let side = e % ${blocks}u * 4u; let k = e / ${blocks}u; let line = k;`
  return {
    fill: `for (var e = thread; e < ${SLAB * blocks}u; e += ${threads}u) {
      ${where}
      ${memory}[line * ${line}u + side / 4u] = ${load}(z, ${first} + side, start + k, ${sides}, end);
    }`,
    read: (name, block) =>
      range(4)
        .map((index) => `let ${name}${index} = ${memory}[(step + ${index}u) * ${line}u + ${block}];`)
        .join(' '),
    number: (name, side, k) => (isByDepth ? `${name}${side}[${k}]` : `${name}${k}[${side}]`),
  }
}

/** Defines a function that writes four neighbours of the result, as far as they are inside it. */
function defineSave(shader: Shader, { columns, placeRow }: Product, target: Value): string {
  const place = shader.define(
    `(z: u32, row: u32, rows: u32) -> u32 { ${placeRow?.(shader) ?? 'return z * rows + row;'} }`,
  )
  const write =
    columns % 4 === 0
      ? `${shader.vectorPlace(target, 'at / 4u')} = sums;`
      : `for (var next = 0u; next < min(4u, ${columns}u - column); next++) { ${shader.place(target, 'at + next')} = sums[next]; }`
  return shader.define(`(z: u32, row: u32, rows: u32, column: u32, offset: u32, sums: vec4f) {
    let own = ${place}(z, row, rows);
    if (row >= rows || column >= ${columns}u || own == ${NONE}) { return; }
    let at = offset + own * ${columns}u + column;
    ${write}
  }`)
}

/** With few tiles and a great depth, as a kernel's gradient has, the depth is split over workgroups and summed afterwards. */
export function multiply(plan: Plan, job: Product): Value {
  const { a, b, rows, columns, depth, matrices = 1, shape } = job
  const { down, across, stack } = tileFor(job)
  const threads = (down / stack) * across
  const tilesDown = Math.ceil(rows / 4 / down)
  const tilesAcross = Math.ceil(columns / 4 / across)
  const tiles = matrices * tilesDown * tilesAcross
  const wanted = Math.floor(Math.min(ENOUGH_GROUPS / tiles, depth / SHALLOWEST_SPLIT))
  const splits = Math.max(1, wanted, Math.ceil(depth / DEEPEST_SPLIT))
  const target = empty([splits, product(shape)])
  plan.store(a.value)
  plan.store(b.value)

  plan.dispatch(
    job.label,
    { groups: splits * tiles, threads, products: matrices * rows * columns * depth },
    (shader) => {
      const ofA = slabOf(shader, a, down, threads, 'firstRow', 'rows')
      const ofB = slabOf(shader, b, across, threads, 'firstColumn', `${columns}u`)
      const save = defineSave(shader, job, target)
      const blockOf = (level: number): string => `(y + ${(level * down) / stack}u)`
      const forEachRow = (write: (index: number) => string, count = 4 * stack): string =>
        range(count).map(write).join('\n')
      const products = range(4).map(
        (k) => `{
        let b = vec4f(${range(4)
          .map((column) => ofB.number('b', column, k))
          .join()});
        ${forEachRow((row) => `sums${row} += ${ofA.number(`a${row >> 2}`, row & 3, k)} * b;`)}
      }`,
      )
      // The sums move up a place to be saved. In an array with a varying index, they would not stay in registers.
      return `let rows = ${shader.parameter(rows)};
      let tilesDown = ${shader.parameter(tilesDown)};
      let matrices = ${shader.parameter(matrices)};
      let share = ${shader.parameter(SLAB * Math.ceil(depth / splits / SLAB))};
      let firstColumn = group % ${tilesAcross}u * ${4 * across}u;
      let firstRow = group / ${tilesAcross}u % tilesDown * ${4 * down}u;
      let z = group / ${tilesAcross}u / tilesDown % matrices;
      let split = group / ${tilesAcross}u / tilesDown / matrices;
      let end = min(${shader.parameter(depth)}, (split + 1u) * share);
      let x = thread % ${across}u;
      let y = thread / ${across}u;
      ${forEachRow((row) => `var sums${row} = vec4f();`)}
      for (var start = split * share; start < end; start += ${SLAB}u) {
        ${ofA.fill}
        ${ofB.fill}
        workgroupBarrier();
        for (var step = 0u; step < ${SLAB}u; step += 4u) {
          ${range(stack)
            .map((level) => ofA.read(`a${level}`, blockOf(level)))
            .join('\n')}
          ${ofB.read('b', 'x')}
          ${products.join('\n')}
        }
        workgroupBarrier();
      }
      let offset = split * ${shader.parameter(product(shape))};
      for (var row = 0u; row < ${4 * stack}u; row++) {
        ${save}(z, firstRow + 4u * (y + row / 4u * ${down / stack}u) + row % 4u, rows, firstColumn + 4u * x, offset, sums0);
        ${forEachRow((row) => `sums${row} = sums${row + 1};`, 4 * stack - 1)}
      }`
    },
  )
  return reshaped(splits > 1 ? reduced(plan, target, SUM, 0) : target, shape)
}

/** The last two axes of a value, of which the last is the one named. */
export function matrix(value: Value, along: Operand['along']): Operand {
  const [lines, run] = value.shape.slice(-2)
  const [line, within] = along === 'depth' ? ['side', 'k'] : ['k', 'side']
  const first = value.shape.length > 2 ? `z * ${lines * run}u + ` : ''
  return { value, along, run, index: () => `return ${first}${line} * ${run}u + ${within};` }
}

/** Of two matrices, or of two stacks of them. Either may be transposed first. */
export function matMul(plan: Plan, a: Value, b: Value, transpose?: 'first' | 'second'): Value {
  const [rows, depth] = transpose === 'first' ? a.shape.slice(-2).reverse() : a.shape.slice(-2)
  const columns = b.shape[b.shape.length - (transpose === 'second' ? 2 : 1)]
  const leading = a.shape.slice(0, -2)
  return multiply(plan, {
    label: 'matMul',
    a: matrix(a, transpose === 'first' ? 'side' : 'depth'),
    b: matrix(b, transpose === 'second' ? 'depth' : 'side'),
    rows,
    columns,
    depth,
    matrices: product(leading),
    shape: [...leading, rows, columns],
  })
}
