// What MAT, HDF5 and NumPy files hold, as one kind of tree. Nothing is read before it is asked for.
import { InputError } from '#shared/errors'
import type { ElementType } from '../../../../files/npy-types'

export interface Named {
  /** The way to it in the file, as in `data.trial{3}` or `train/x`. */
  name: string
  /** The file and the name, to start a message with. */
  place: string
}

interface Shaped extends Named {
  /** As the program that wrote it shows it. MATLAB's have at least two axes. */
  shape: number[]
  /** The first axis is the fastest, as in MATLAB. Every flat index counts in that order. */
  isFortran: boolean
  /** HDF5's. */
  attributes?: () => Struct
}

export interface Numbers extends Shaped {
  kind: 'numbers'
  /** NumPy's name of the type as it is stored, such as `<f8`. */
  description: string
  type: Required<ElementType>
  /** Fills `target` with stored elements, from the one at `start`. */
  read: (target: Uint8Array, start: number) => void
}

/** The shape is that of the strings: a char matrix of five rows has [5]. */
export interface Texts extends Shaped {
  kind: 'texts'
  read: () => string[]
}

export interface Cells extends Shaped {
  kind: 'cells'
  at: (index: number) => Node
  /** Where the cells stand for numbered groups or datasets: their names. */
  keys?: string[]
}

/** Also a struct array, an HDF5 group, and the file itself. */
export interface Struct extends Shaped {
  kind: 'struct'
  fields: string[]
  /** Of the element at `index`, by default the first. Undefined if there is no such field or element. */
  get: (field: string, index?: number) => Node | undefined
}

export interface Unreadable extends Shaped {
  kind: 'unreadable'
  /** As in "a sparse matrix". */
  what: string
  /** A sentence on how to convert it. */
  advice: string
  /** Stands for both, if its header was refused. */
  error?: InputError
}

export type Node = Numbers | Texts | Cells | Struct | Unreadable

export interface Tree {
  root: Struct
  close: () => void
}

export const named = (path: string, name: string): Named => ({ name, place: name ? `${path}, ${name}` : path })

export const shapeText = ({ shape }: Pick<Node, 'shape'>): string => `[${shape.join(', ')}]`

export function unreadable(at: Named, what: string, advice: string, shape: number[] = []): Unreadable {
  return { ...at, kind: 'unreadable', shape, isFortran: false, what, advice }
}

const KIND_WORDS = { numbers: 'numbers', texts: 'text', cells: 'a cell array', struct: 'a struct' }

export function unexpected(node: Node, expected: string): InputError {
  if (node.kind === 'unreadable') {
    return (
      node.error ?? new InputError(`${node.place}: this is ${node.what}, which Foldwise does not read. ${node.advice}`)
    )
  }
  return new InputError(`${node.place}: the array holds ${KIND_WORDS[node.kind]}, not ${expected}.`)
}

/** A struct of one element. */
export function structOf(at: Named, members: ReadonlyMap<string, () => Node>): Struct {
  const opened = new Map<string, Node | undefined>()
  function get(field: string, index = 0): Node | undefined {
    if (index !== 0) return undefined
    if (!opened.has(field)) opened.set(field, members.get(field)?.())
    return opened.get(field)
  }
  return { ...at, kind: 'struct', shape: [], isFortran: false, fields: [...members.keys()], get }
}

export function using<Value>(tree: Tree, use: (root: Struct) => Value): Value {
  try {
    return use(tree.root)
  } finally {
    tree.close()
  }
}
