import { InputError } from '#shared/errors'
import { matchesAny } from '#shared/patterns'
import type { Random } from '#shared/random'

/** Stands for the batch size in a shape, so that one trace serves every batch. */
export const BATCH = -1

export type Shape = readonly number[]
export type Pair = readonly [number, number]
/** Cells added before and after, for height and then width. */
export type Padding = readonly [Pair, Pair]
export type Initialiser = (random: Random) => number

type NoAttributes = Record<string, never>

/** The vocabulary of ops. Every target lowers it with a table typed over these keys. Images are [batch, H, W, C]. */
export interface OpAttributes {
  /** With `draw`, it is random: filled afresh for each training step. */
  input: { name: string; draw?: Initialiser }
  variable: { name: string; initialise: Initialiser; trainable: boolean; finish?: (values: Float32Array) => void }
  constant: { values: Float32Array }
  conv: { strides: Pair; padding: Padding }
  depthwiseConv: { strides: Pair; padding: Padding }
  /** These two are on volumes, [batch, D, H, W, C]. */
  conv3d: NoAttributes
  convTranspose3d: NoAttributes
  groupNorm: { groups: number; epsilon: number }
  pad: NoAttributes
  /** Over the leading axes that its shape lacks, the batch included. */
  total: NoAttributes
  bias: NoAttributes
  batchNorm: { epsilon: number; momentum: number }
  maxPool: { window: Pair; strides: Pair; padding: Padding }
  averagePool: { window: Pair }
  globalAveragePool: NoAttributes
  dense: NoAttributes
  lstm: NoAttributes
  /** In these three, the batch is rows of any kind, and whole numbers travel as float32. */
  rowsOf: NoAttributes
  oneHot: NoAttributes
  recurrence: { steps: number }
  relu: NoAttributes
  tanh: NoAttributes
  map: { name: 'relu6' | 'elu' | 'sigmoid' | 'exp' | 'log' | 'sqrt' | 'abs' }
  combine: { name: 'add' | 'subtract' | 'multiply' | 'divide' }
  /** Along an axis, which is kept. `max` and `min` have no gradient. */
  reduce: { name: 'sum' | 'mean' | 'max' | 'min'; axis: number }
  softmax: NoAttributes
  logSoftmax: NoAttributes
  reverseGradient: NoAttributes
  slice: { axis: number; start: number }
  dropout: NoAttributes
  add: NoAttributes
  concat: NoAttributes
  reshape: NoAttributes
  transpose: { order: readonly number[] }
  crossEntropy: NoAttributes
  weightedMean: NoAttributes
  // Only exports have these.
  gather: { axis: number; indices: readonly number[] }
  largest: NoAttributes
  matMul: NoAttributes
  clip: { low: number; high: number }
  affine: NoAttributes
  zScore: NoAttributes
  average: NoAttributes
}

export type OpName = keyof OpAttributes

/** A float32 tensor that is not computed yet: an op, its inputs and its shape. */
export type Node<Op extends OpName = OpName> = {
  [Name in Op]: { op: Name; inputs: readonly Node[]; shape: Shape; attributes: OpAttributes[Name]; layer?: string }
}[Op]

export type Variable = Node<'variable'>

/** What `zScore` divides by at the least: a flat row's span, and then its sd. */
export const Z_SCORE_FLOORS = { span: 1e-37, sd: 1e-12 }

export interface Trace {
  /** Every node comes after its inputs. */
  nodes: readonly Node[]
  inputs: readonly Node<'input'>[]
  /** Weights and running statistics. */
  variables: readonly Variable[]
  outputs: Readonly<Record<string, Node>>
  /** Names of the weights that training leaves alone. */
  frozen: ReadonlySet<string>
}

/** Lists what the named outputs depend on. */
export function trace(outputs: Readonly<Record<string, Node>>, freeze: readonly string[] = []): Trace {
  const seen = new Set<Node>()
  const visit = (node: Node): void => {
    if (seen.has(node)) return
    node.inputs.forEach(visit)
    seen.add(node)
  }
  Object.values(outputs).forEach(visit)

  const nodes = [...seen]
  const inputs = nodes.filter((node) => node.op === 'input')
  const variables = nodes.filter((node) => node.op === 'variable')
  const names = new Set<string>()
  for (const { attributes } of [...inputs, ...variables]) {
    if (names.has(attributes.name)) throw new InputError(`The model uses the name "${attributes.name}" twice.`)
    names.add(attributes.name)
  }
  const weights = weightsOf({ variables }).map(({ attributes }) => attributes.name)
  return { nodes, inputs, variables, outputs, frozen: new Set(weights.filter((name) => matchesAny(freeze, name))) }
}

/** The variables that are not running statistics. */
export const weightsOf = ({ variables }: Pick<Trace, 'variables'>): Variable[] =>
  variables.filter(({ attributes }) => attributes.trainable)

export const trainableOf = (trace: Trace): Variable[] =>
  weightsOf(trace).filter(({ attributes }) => !trace.frozen.has(attributes.name))

/** A batch norm whose scale and offset are frozen keeps its statistics too, and so works as in inference. */
export const learnsStatistics = ({ frozen }: Trace, { inputs }: Node<'batchNorm'>): boolean =>
  inputs.slice(1, 3).some((weight) => !frozen.has(asVariable(weight).attributes.name))

export function asVariable(node: Node): Variable {
  if (node.op !== 'variable') throw new Error(`Expected a variable, got the result of ${node.op}.`)
  return node
}
