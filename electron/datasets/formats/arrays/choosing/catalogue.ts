// Every array of a file, in one list. Structs and groups that repeat one form give a cell array for each of their fields.
import { patternOf } from '../../tables/header'
import { ARRAY_LIMITS } from '../tree/limits'
import { unreadable, type Cells, type Node, type Struct } from '../tree/node'
import { countOf } from '../tree/values'
import { flattened, numberedIn, starred, subjectsOf, tooMany } from './numbered'

/** FieldTrip's history and sensors, whose fields have the very names that data has. */
const PASSED_OVER = /^(cfg(_\w+)?|hdr|grad|elec|opto|urevent|urchanlocs|chaninfo|etc|reject|stats)$/

type Series = Pick<Cells, 'name' | 'place' | 'shape' | 'isFortran' | 'keys'>

/** One field of each of the structs that `owner` gives. */
function column(series: Series, name: string, field: string, owner: (index: number) => Node | undefined): Cells {
  function at(index: number): Node {
    const own = owner(index)
    const found = own?.kind === 'struct' ? own.get(field) : undefined
    return found ?? unreadable(own ?? series, `without ${field}, unlike the first`, 'Give each the same fields.')
  }
  const { shape, isFortran, keys, place } = series
  return {
    name,
    place: place.slice(0, place.length - series.name.length) + name,
    shape,
    isFortran,
    keys,
    kind: 'cells',
    at,
  }
}

export function catalogue(root: Struct): Node[] {
  const nodes: Node[] = []
  let visited = 0

  function visitSeries(outer: Cells, depth: number): void {
    const first = countOf(outer) > 0 ? outer.at(0) : undefined
    const isGroup = first?.kind === 'struct' && first.attributes && outer.keys && !outer.keys[0].includes('/')
    const inner = isGroup ? numberedIn(first).filter((key, _, all) => patternOf(key) === patternOf(all[0])) : []
    const nested = inner.length > 0 ? flattened(outer, inner[0]) : undefined
    const cells = nested?.owners ?? outer
    if (nested) {
      visit(nested.series, depth + 1)
      nodes.push(subjectsOf(nested.owners))
    }
    for (const field of first?.attributes?.().fields ?? []) {
      nodes.push(column(cells, `${cells.name}@${field}`, field, (index) => cells.at(index).attributes?.()))
    }
    if (first?.kind !== 'struct' || countOf(first) !== 1) return void nodes.push(cells)
    for (const field of first.fields.filter((own) => !PASSED_OVER.test(own) && !(nested && inner.includes(own)))) {
      visit(column(cells, `${cells.name}${first.attributes ? '/' : '.'}${field}`, field, cells.at), depth + 1)
    }
  }

  function visitFields(struct: Struct, depth: number): void {
    const keys = numberedIn(struct)
    if (keys.length > 0) {
      const member = (index: number): Node => struct.get(keys[index]) ?? struct
      const { name: firstName, place } = member(0)
      const name = firstName.slice(0, -keys[0].length) + starred(keys)
      const at = { name, place: place.slice(0, -firstName.length) + name }
      visit({ ...at, kind: 'cells', shape: [keys.length], isFortran: false, keys, at: member }, depth + 1)
    }
    const numbered = new Set(keys)
    for (const field of struct.fields.filter((own) => !numbered.has(own))) {
      const member = struct.get(field)
      if (member?.kind !== 'struct' || !PASSED_OVER.test(field)) visit(member, depth + 1)
      else if (field === 'cfg') visit(member.get('event'), depth + 1)
    }
  }

  function visit(node: Node | undefined, depth: number): void {
    if (!node || depth > ARRAY_LIMITS.depth) return
    if (++visited > ARRAY_LIMITS.names) throw tooMany(root)
    if (node.kind === 'cells') return visitSeries(node, depth)
    if (node.kind !== 'struct') nodes.push(node)
    else if (countOf(node) === 1) visitFields(node, depth)
    else {
      const element = (index: number): Node => ({ ...node, shape: [1, 1], get: (field) => node.get(field, index) })
      visitSeries({ ...node, kind: 'cells', at: element }, depth)
    }
    const attributes = node.attributes?.()
    for (const field of attributes?.fields ?? []) visit(attributes?.get(field), depth)
  }

  visit(root, 0)
  return nodes
}
