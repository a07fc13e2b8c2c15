// Records kernels in the order in which they will run. Formulas are fused into the kernels that read them.
import { COMMON_LIMITS, type Region } from '../../../gpu/calls'
import { Source, type Binding } from './source'
import { empty, type Shader, type Tensor, type Value } from './value'

export interface Kernel {
  /** For a profile. */
  label: string
  bindings: Binding[]
  parameters: number[]
  code: string
  products: number
}

export interface Grid {
  groups: number
  threads: number
  /** Its multiplications, where they are many more than its values. */
  products?: number
}

export const THREADS = COMMON_LIMITS.invocations

/** Past this, working a formula out again costs more than reading it. */
const MOST_FUSED = 96

export class Plan {
  readonly kernels: Kernel[] = []

  /** `write` gives the kernel's body. It is called again whenever what it reads had to be stored first. */
  dispatch(
    label: string,
    { groups, threads, products = 0 }: Grid,
    write: (shader: Shader) => string,
    root?: Tensor,
  ): void {
    for (;;) {
      const source = new Source()
      const body = write(source)
      const excess = firstToStore(source, root)
      if (excess) {
        this.store({ shape: [excess.size], tensor: excess })
        continue
      }
      const { bindings, parameters } = source
      this.kernels.push({
        label,
        bindings,
        parameters: parameters.with(0, groups),
        code: source.around(body, threads),
        products,
      })
      return
    }
  }

  /** A thread for each `i` below `count`. */
  each(label: string, count: number, write: (shader: Shader) => string, root?: Tensor): void {
    const grid = { groups: Math.ceil(count / THREADS), threads: THREADS }
    const guarded = (shader: Shader): string =>
      `let i = group * ${THREADS}u + thread;
      if (i >= ${shader.parameter(count)}) { return; }
      ${write(shader)}`
    this.dispatch(label, grid, guarded, root)
  }

  /** Gives a value memory, from which all later kernels read it. */
  store(value: Value): Value {
    const { tensor } = value
    const { formula } = tensor
    if (!formula) return value
    const worked = { shape: value.shape, tensor: { ...tensor } }
    delete tensor.formula
    this.write(worked, value, worked.tensor)
    return value
  }

  /** A stored value of its own, which may be changed in place. */
  copy(value: Value, home?: Region): Value {
    const made = empty(value.shape, home)
    this.write(value, made)
    return made
  }

  /** Has the kernel that makes a value put it there, where it can. */
  keepAt(value: Value, home: Region): Value {
    const { tensor } = this.store(value)
    const isMadeHere = this.kernels.some(({ bindings }) =>
      bindings.some((own) => own.isWritten && own.tensor === tensor),
    )
    if (tensor.home || !isMadeHere) return this.copy(value, home)
    tensor.home = home
    return value
  }

  private write(from: Value, to: Value, root?: Tensor): void {
    this.each('pointwise', to.tensor.size, (shader) => `${shader.place(to, 'i')} = ${shader.at(from, 'i')};`, root)
  }
}

/** If a kernel has too many tensors or too much to work out: the formula that spares it the most, and fits a kernel itself. */
function firstToStore({ bindings, inlined }: Source, root: Tensor | undefined): Tensor | undefined {
  const isTooWide = bindings.length > COMMON_LIMITS.storageBindings
  const others = [...inlined].filter(([tensor]) => tensor !== root)
  if (!isTooWide && others.every(([, { cost }]) => cost <= MOST_FUSED)) return undefined
  const fitting = others.filter(
    ([, { reads, cost }]) => reads.size < COMMON_LIMITS.storageBindings && cost <= MOST_FUSED,
  )
  const [[best] = []] = fitting.toSorted(
    ([, a], [, b]) => (isTooWide && b.reads.size - a.reads.size) || b.cost - a.cost,
  )
  if (!best) throw new Error('A kernel needs more tensors than a GPU can bind.')
  return best
}
