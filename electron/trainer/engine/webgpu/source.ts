// Gathers one kernel's WGSL, with the tensors and parameters that it uses.
import { GROUPS_IN_A_ROW } from '../../../gpu/calls'
import type { Shader, Tensor, Value } from './value'

export interface Binding {
  tensor: Tensor
  isVectors: boolean
  isWritten: boolean
}

/** A formula, as a function of this kernel. */
export interface Inlined {
  name: string
  /** The stored tensors that it reads, through other formulas too. */
  reads: Set<Tensor>
  /** How many formulas and reads one call comes to. */
  cost: number
}

/** Stands for an index outside a tensor, as in its padding. */
export const NONE = '0xffffffffu'

export class Source implements Shader {
  readonly bindings: Binding[] = []
  readonly inlined = new Map<Tensor, Inlined>()
  /** The first two are the number of workgroups, and that of the first. */
  readonly parameters = [0, 0]
  private readonly declarations: string[] = []
  /** The formulas that are being written, the innermost last. */
  private readonly open: Omit<Inlined, 'name'>[] = []

  at({ tensor }: Value, index: string): string {
    if (!tensor.formula) {
      this.charge([tensor], 1)
      return `${this.bind(tensor, false, false)}[${index}]`
    }
    if (!this.inlined.has(tensor)) {
      const tally = { reads: new Set<Tensor>(), cost: 1 }
      this.open.push(tally)
      const body = tensor.formula(this)
      this.open.pop()
      this.inlined.set(tensor, { ...tally, name: this.define(`(i: u32) -> f32 { ${body} }`) })
    }
    const { name, reads, cost } = this.inlined.get(tensor) as Inlined
    this.charge(reads, cost)
    return `${name}(${index})`
  }

  place({ tensor }: Value, index: string): string {
    return `${this.bind(tensor, false, true)}[${index}]`
  }

  vectorAt({ tensor }: Value, index: string): string {
    return `${this.bind(tensor, true, false)}[${index}]`
  }

  vectorPlace({ tensor }: Value, index: string): string {
    return `${this.bind(tensor, true, true)}[${index}]`
  }

  parameter(value: number): string {
    const index = this.parameters.push(value) - 1
    return `parameters[${index >> 2}][${index & 3}]`
  }

  define(rest: string): string {
    const name = `f${this.declarations.length}`
    this.declarations.push(`fn ${name}${rest}`)
    return name
  }

  shared(type: string, count: number): string {
    const name = `shared${this.declarations.length}`
    this.declarations.push(`var<workgroup> ${name}: array<${type}, ${count}>;`)
    return name
  }

  /** All but the tensors' declarations. The body knows its `group`, and its `thread` in that. */
  around(body: string, threads: number): string {
    return `@group(0) @binding(0) var<uniform> parameters: array<vec4u, ${Math.ceil(this.parameters.length / 4)}>;
${this.declarations.join('\n')}
@compute @workgroup_size(${threads})
fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) thread: u32) {
  let dispatched = workgroup.y * ${GROUPS_IN_A_ROW}u + workgroup.x;
  if (dispatched >= parameters[0][0]) { return; }
  let group = parameters[0][1] + dispatched;
  ${body}
}`
  }

  private charge(reads: Iterable<Tensor>, cost: number): void {
    const tally = this.open.at(-1)
    if (!tally) return
    for (const tensor of reads) tally.reads.add(tensor)
    tally.cost += cost
  }

  private bind(tensor: Tensor, isVectors: boolean, isWritten: boolean): string {
    if (tensor.formula) throw new Error('A kernel needs a tensor that has not been stored.')
    let index = this.bindings.findIndex((own) => own.tensor === tensor && own.isVectors === isVectors)
    if (index < 0) index = this.bindings.push({ tensor, isVectors, isWritten }) - 1
    this.bindings[index].isWritten ||= isWritten
    return `t${index}`
  }
}

/** Goes before `Source.around`. */
export const declare = (bindings: readonly Pick<Binding, 'isVectors' | 'isWritten'>[]): string =>
  bindings
    .map(({ isVectors, isWritten }, index) => {
      const access = isWritten ? 'read_write' : 'read'
      return `@group(0) @binding(${index + 1}) var<storage, ${access}> t${index}: array<${isVectors ? 'vec4f' : 'f32'}>;\n`
    })
    .join('')
