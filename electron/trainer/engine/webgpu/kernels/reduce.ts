// Sums and their like. The order of the terms follows from the sizes alone, so the bits never vary.
import { product, range } from '#shared/arrays'
import type { Shape } from '../../ir'
import { THREADS, type Plan } from '../plan'
import { empty, literal, reshaped, type Shader, type Value } from '../value'

/** How two partial results, `a` and `b`, make one. Each is `width` numbers. */
export interface Monoid {
  width: 1 | 2 | 3
  identity: string
  /** A function's body. */
  merge: string
}

export const SUM: Monoid = { width: 1, identity: '0.0', merge: 'return a + b;' }
export const TWO_SUMS: Monoid = { width: 2, identity: 'vec2f()', merge: 'return a + b;' }
export const MAX: Monoid = { width: 1, identity: literal(-Infinity), merge: 'return max(a, b);' }
export const MIN: Monoid = { width: 1, identity: literal(Infinity), merge: 'return min(a, b);' }

/** The count, the mean, and the sum of squares about it, by Chan's rule. An offset then costs no digits. */
export const MOMENTS: Monoid = {
  width: 3,
  identity: 'vec3f()',
  merge: `let share = b.x / max(a.x + b.x, 1.0); let gap = b.y - a.y;
    return vec3f(a.x + b.x, a.y + gap * share, a.z + b.z + gap * a.x * share * gap);`,
}

/** The largest term, and the sum of the exponentials of the terms less that. */
export const EXPONENTIALS: Monoid = {
  width: 2,
  identity: 'vec2f(-1e38, 0.0)',
  merge: 'let top = max(a.x, b.x); return vec2f(top, a.y * exp(a.x - top) + b.y * exp(b.x - top));',
}

/** The terms are [outer, count, inner], and the results [outer, inner]. */
export interface Extent {
  outer: number
  count: number
  inner: number
}

export interface Reduction extends Extent {
  monoid: Monoid
  /** A function's body. It knows the term's place as `o`, `r` and `c`, and as the flat index `i`. */
  term: (shader: Shader) => string
  /** Statements that know the `total` and its flat index `at`. */
  finish: (shader: Shader) => string
}

/** Neighbouring threads take neighbouring columns, so that their reads fall together. */
const MOST_COLUMNS = 32
/** No more than this many terms are worth sharing out. */
const FEW_TERMS = 16
const MOST_TERMS_A_THREAD = 2048
/** Enough workgroups to fill a large GPU. */
const ENOUGH_GROUPS = 1024
const FEWEST_PARTS = 4

export const powerOfTwoFrom = (count: number): number => 2 ** Math.ceil(Math.log2(Math.max(1, count)))

/** How a workgroup's threads are dealt out over the three axes. */
function threadsFor({ count, inner }: Extent): Extent {
  const columns = Math.min(powerOfTwoFrom(inner), count > FEW_TERMS ? MOST_COLUMNS : THREADS)
  // Only a few forms, since each needs compiling.
  const sharing = [FEW_TERMS, THREADS].find((threads) => count <= FEW_TERMS * threads) ?? THREADS
  const rows = count > FEW_TERMS ? Math.min(sharing, THREADS / columns) : 1
  return { outer: THREADS / columns / rows, count: rows, inner: columns }
}

const groupsFor = (extent: Extent, threads = threadsFor(extent)): number =>
  Math.ceil(extent.outer / threads.outer) * Math.ceil(extent.inner / threads.inner)

const typeOf = ({ width }: Monoid): string => (width === 1 ? 'f32' : `vec${width}f`)

/** Writes `total` to a value that has room for all its numbers at each place. */
export const keepTotal =
  (target: Value, { width }: Monoid) =>
  (shader: Shader): string =>
    range(width)
      .map((index) => `${shader.place(target, `at * ${width}u + ${index}u`)} = total${width > 1 ? `[${index}]` : ''};`)
      .join(' ')

/** The term that `keepTotal` wrote. */
export const keptTotal =
  (source: Value, monoid: Monoid) =>
  (shader: Shader): string => {
    const { width } = monoid
    return `return ${typeOf(monoid)}(${range(width)
      .map((index) => shader.at(source, `i * ${width}u + ${index}u`))
      .join()});`
  }

/** With more than one part, the results are [outer, parts, inner]. */
function dispatchParts(plan: Plan, reduction: Reduction, parts: number): void {
  const { outer, count, inner, monoid } = reduction
  const threads = threadsFor(reduction)
  const type = typeOf(monoid)
  plan.dispatch('reduce', { groups: parts * groupsFor(reduction), threads: THREADS }, (shader) => {
    const term = shader.define(`(o: u32, r: u32, c: u32, i: u32) -> ${type} { ${reduction.term(shader)} }`)
    const merge = shader.define(`(a: ${type}, b: ${type}) -> ${type} { ${monoid.merge} }`)
    const totals = threads.count > 1 && shader.shared(type, THREADS)
    const halving =
      totals &&
      `for (var half = ${threads.count / 2}u; half > 0u; half /= 2u) {
        if (lane >= half && lane < 2u * half) { ${totals}[thread] = total; }
        workgroupBarrier();
        if (lane < half) { total = ${merge}(total, ${totals}[thread + half * ${threads.inner}u]); }
      }`
    return `let parts = ${shader.parameter(parts)};
      let count = ${shader.parameter(count)};
      let inner = ${shader.parameter(inner)};
      let across = ${shader.parameter(Math.ceil(inner / threads.inner))};
      let share = ${shader.parameter(Math.ceil(count / parts))};
      let part = group / across % parts;
      let o = group / across / parts * ${threads.outer}u + thread / ${threads.inner * threads.count}u;
      let c = group % across * ${threads.inner}u + thread % ${threads.inner}u;
      let lane = thread / ${threads.inner}u % ${threads.count}u;
      let isInside = o < ${shader.parameter(outer)} && c < inner;
      let end = select(0u, min(count, (part + 1u) * share), isInside);
      var total: ${type} = ${monoid.identity};
      for (var r = part * share + lane; r < end; r += ${threads.count}u) {
        total = ${merge}(total, ${term}(o, r, c, (o * count + r) * inner + c));
      }
      ${halving || ''}
      if (isInside && lane == 0u) {
        let at = (o * parts + part) * inner + c;
        ${reduction.finish(shader)}
      }`
  })
}

/** Where there are few results of many terms, it takes two kernels: parts first, and then those. */
export function reduce(plan: Plan, reduction: Reduction): void {
  const { outer, count, inner, monoid } = reduction
  const terms = count / threadsFor(reduction).count
  const helpful = Math.floor(Math.min(terms / FEW_TERMS, ENOUGH_GROUPS / groupsFor(reduction)))
  const parts = Math.max(Math.ceil(terms / MOST_TERMS_A_THREAD), helpful >= FEWEST_PARTS ? helpful : 1)
  if (parts === 1) return dispatchParts(plan, reduction, 1)
  const partial = empty([outer, parts, inner, monoid.width])
  dispatchParts(plan, { ...reduction, finish: keepTotal(partial, monoid) }, parts)
  reduce(plan, { ...reduction, count: parts, term: keptTotal(partial, monoid) })
}

/** The totals as they are: [outer, inner, the monoid's width]. */
export function totalsOf(plan: Plan, reduction: Omit<Reduction, 'finish'>): Value {
  const { outer, inner, monoid } = reduction
  const totals = empty([outer, inner, monoid.width])
  reduce(plan, { ...reduction, finish: keepTotal(totals, monoid) })
  return totals
}

/** For reducing the axes from `first` up to `end`. */
export const extentOf = (shape: Shape, first: number, end = first + 1): Extent => ({
  outer: product(shape.slice(0, first)),
  count: product(shape.slice(first, end)),
  inner: product(shape.slice(end)),
})

/** Over the axes from `first` up to `end`, which are kept with size 1. */
export function reduced(plan: Plan, x: Value, monoid: Monoid, first: number, end = first + 1): Value {
  const term = (shader: Shader): string => `return ${shader.at(x, 'i')};`
  const shape = x.shape.map((size, axis) => (axis >= first && axis < end ? 1 : size))
  return reshaped(totalsOf(plan, { ...extentOf(x.shape, first, end), monoid, term }), shape)
}

/** Sums over the axes that `shape` lacks in front, or has with size 1. */
export function summedTo(plan: Plan, x: Value, shape: Shape): Value {
  const missing = x.shape.length - shape.length
  const isKept = (axis: number): boolean => axis >= missing && shape[axis - missing] !== 1
  let total = x
  for (let first = 0; first < x.shape.length;) {
    const end = range(x.shape.length).find((axis) => axis >= first && isKept(axis)) ?? x.shape.length
    if (product(x.shape.slice(first, end)) !== 1) total = reduced(plan, total, SUM, first, end)
    first = end + 1
  }
  return reshaped(total, shape)
}
