// A MAT file of version 7.3: HDF5 with the axes reversed, each array's class in an attribute, and cells as references.
import type { Dataset, Entity, Group } from 'h5wasm/node'
import { product } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { formatCount } from '#shared/format'
import { datasetNode, datasetNumbers, linkOut, memberOf, namesIn, TYPES } from './hdf5'
import { asking, datasetReader, type Hdf5Context } from './hdf5-numbers'
import { ARRAY_LIMITS } from './limits'
import { charactersOf } from './mat5-arrays'
import { damaged } from './mat5-elements'
import { cellName, charArray, complexArray, fieldName, matlabObject, sparseMatrix } from './matlab'
import { named, structOf, type Cells, type Named, type Node, type Numbers, type Struct } from './node'
import { countOf, numbersIn } from './values'

const REFERRED = '#refs#'
const PLAIN_CLASS = /^(double|single|u?int\d+|logical|char|cell|struct|canonical empty|)$/

interface Context extends Hdf5Context {
  /** What a reference, given as its bytes in hex, leads to. */
  follow: (reference: string, at: Named) => Entity | null
}

const hexOf = (bytes: Uint8Array): string => Buffer.from(bytes).toString('hex')

/** HDF5 searches the whole file for the name of each reference, so the names' references are listed once instead. */
function follower(context: Hdf5Context, root: Group): Context['follow'] {
  const { h5 } = context.library
  let names: Map<string, string> | undefined
  function listReferred(): Map<string, string> {
    const group = root.get(REFERRED)
    const paths = group instanceof h5.Group ? group.keys().map((name) => `/${REFERRED}/${name}`) : []
    return new Map(paths.map((path) => [hexOf(h5.Module.create_object_reference(root.file_id, path)), path]))
  }
  return (reference, at) => {
    names ??= asking(context, context.path, listReferred)
    const name = names.get(reference)
    if (name === undefined) throw damaged(at.place, 'a reference leads nowhere')
    return memberOf(context, root, name, at)
  }
}

function classOf(context: Context, entity: Dataset | Group, { place }: Named): { name: string; marks: string[] } {
  return asking(context, place, () => {
    const marks = Object.keys(entity.attrs)
    const name = marks.includes('MATLAB_class') ? entity.get_attribute('MATLAB_class', true) : ''
    return { name: typeof name === 'string' ? name : '', marks }
  })
}

const isReferences = ({ metadata }: Dataset): boolean => metadata.type === TYPES.reference && metadata.size === 8

function cellsOf(context: Context, dataset: Dataset, at: Named, nameOf: (index: number) => string): Cells {
  const shape = (dataset.shape ?? [0]).toReversed()
  if (product(shape) > ARRAY_LIMITS.items) {
    throw new InputError(
      `${at.place}: a cell or struct array may hold up to ${formatCount(ARRAY_LIMITS.items)} arrays.`,
    )
  }
  let references: Uint8Array | undefined
  function cellAt(index: number): Node {
    if (!references) {
      const bytes = new Uint8Array(8 * product(shape))
      datasetReader(context, dataset, at.place)(bytes, 0)
      references = bytes
    }
    const own = named(context.path, nameOf(index))
    return nodeOf(context, context.follow(hexOf(references.subarray(8 * index, 8 * index + 8)), own), own)
  }
  return { ...at, kind: 'cells', shape, isFortran: true, at: cellAt }
}

/** In a struct array, each field is an array of references that has no class of its own. */
function structNode(context: Context, group: Group, at: Named): Struct {
  const fields = namesIn(context, group, at)
  const member = (field: string): Entity | null => memberOf(context, group, field, at)
  function columnOf(field: string): Cells | undefined {
    const found = member(field)
    if (!(found instanceof context.library.h5.Dataset) || classOf(context, found, at).name !== '') return undefined
    if (!asking(context, at.place, () => isReferences(found))) return undefined
    const count = product(found.shape ?? [0])
    return cellsOf(context, found, at, (index) => fieldName(at.name, field, index, count))
  }
  const first = fields.length > 0 ? columnOf(fields[0]) : undefined
  if (!first) {
    const open = (field: string): Node =>
      nodeOf(context, member(field), named(context.path, fieldName(at.name, field, 0, 1)))
    const members = new Map(fields.map((field) => [field, () => open(field)]))
    return { ...structOf(at, members), shape: [1, 1], isFortran: true }
  }
  const columns = new Map<string, Cells | undefined>([[fields[0], first]])
  function get(field: string, index = 0): Node | undefined {
    if (!fields.includes(field) || (first && index >= countOf(first))) return undefined
    const column = columns.get(field) ?? columnOf(field)
    if (!column || index >= countOf(column)) throw damaged(at.place, 'its fields differ in length')
    columns.set(field, column)
    return column.at(index)
  }
  return { ...at, kind: 'struct', shape: first.shape, isFortran: true, fields, get }
}

/** Its dataset holds its shape. */
function emptyNode(sizes: Numbers, className: string): Node {
  const { name, place } = sizes
  const listed = countOf(sizes) <= ARRAY_LIMITS.axes ? [...numbersIn(sizes)] : []
  const shaped = { name, place, shape: listed.includes(0) ? listed : [0, 0], isFortran: true }
  if (className === 'char') return charArray(shaped, [0, 0], () => '')
  if (className === 'struct') return { ...shaped, kind: 'struct', fields: [], get: () => undefined }
  if (className !== 'cell') return { ...sizes, ...shaped }
  return { ...shaped, kind: 'cells', at: () => ({ ...sizes, ...shaped }) }
}

function nodeOf(context: Context, entity: Entity | null, at: Named): Node {
  const { h5 } = context.library
  if (!(entity instanceof h5.Dataset || entity instanceof h5.Group)) return linkOut(at)
  const { name: className, marks } = classOf(context, entity, at)
  if (marks.includes('MATLAB_sparse')) return sparseMatrix(at)
  if (!PLAIN_CLASS.test(className)) return matlabObject(at, className)
  if (entity instanceof h5.Group) return structNode(context, entity, at)

  const { type, shape: stored } = asking(context, at.place, () => entity.metadata)
  const shape = (stored ?? [0]).toReversed()
  if (isReferences(entity)) return cellsOf(context, entity, at, (index) => cellName(at.name, index))
  if (type === TYPES.compound) return complexArray(at, shape)
  const numbers = datasetNumbers(context, entity, at)
  if (!numbers) return datasetNode(context, entity, at)
  if (marks.includes('MATLAB_empty')) return emptyNode(numbers, className)
  if (className === 'char') return charArray(at, shape, () => charactersOf(numbers))
  return { ...numbers, shape, isFortran: true }
}

export function mat73Root(file: Hdf5Context, root: Group): Struct {
  const context = { ...file, follow: follower(file, root) }
  const at = named(file.path, '')
  function open(name: string): Node {
    const own = named(file.path, name)
    return nodeOf(context, memberOf(file, root, name, own), own)
  }
  const variables = namesIn(file, root, at).filter((name) => !name.startsWith('#'))
  return structOf(at, new Map(variables.map((name) => [name, () => open(name)])))
}
