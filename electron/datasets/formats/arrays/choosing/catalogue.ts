// Every array of a file, in one list. Structs and groups that repeat one form give a cell array for each of their fields.
import { InputError } from '#shared/errors'
import { formatCount } from '#shared/format'
import { compareNames } from '../../../names'
import { patternOf } from '../../tables/header'
import { ARRAY_LIMITS } from '../tree/limits'
import { unreadable, type Cells, type Node, type Struct } from '../tree/node'
import { countOf } from '../tree/values'

/** FieldTrip's history and sensors, whose fields have the very names that data has. */
const PASSED_OVER = /^(cfg(_\w+)?|hdr|grad|elec|opto|urevent|urchanlocs|chaninfo|etc|reject|stats)$/
const FEWEST_NUMBERED_DATASETS = 4

type Series = Pick<Cells, 'name' | 'place' | 'shape' | 'isFortran' | 'keys'>

const hasDigit = (name: string): boolean => /\d/.test(name)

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

/** The members of a group that have one name but for a number, as S01 and S02 have, and one form. */
function numberedIn(struct: Struct): string[] {
  const patterns = new Map<string, string[]>()
  for (const field of struct.fields.filter(hasDigit)) {
    const same = patterns.get(patternOf(field)) ?? []
    patterns.set(patternOf(field), same)
    same.push(field)
  }
  const [keys = []] = [...patterns.values()].sort((a, b) => b.length - a.length)
  const [first, second] = keys.slice(0, 2).map((key) => struct.get(key))
  const areGroups =
    first?.kind === 'struct' && second?.kind === 'struct' && first.fields.join() === second.fields.join()
  const areDatasets = first?.kind === 'numbers' && first.attributes && keys.length >= FEWEST_NUMBERED_DATASETS
  return areGroups || areDatasets ? keys.sort(compareNames) : []
}

export function catalogue(root: Struct): Node[] {
  const nodes: Node[] = []
  let visited = 0

  function visitSeries(cells: Cells, depth: number): void {
    const first = countOf(cells) > 0 ? cells.at(0) : undefined
    for (const field of first?.attributes?.().fields ?? []) {
      nodes.push(column(cells, `${cells.name}@${field}`, field, (index) => cells.at(index).attributes?.()))
    }
    if (first?.kind !== 'struct' || countOf(first) !== 1) return void nodes.push(cells)
    for (const field of first.fields.filter((own) => !PASSED_OVER.test(own))) {
      visit(column(cells, `${cells.name}${first.attributes ? '/' : '.'}${field}`, field, cells.at), depth + 1)
    }
  }

  function visitFields(struct: Struct, depth: number): void {
    const keys = numberedIn(struct)
    if (keys.length > 0) {
      const member = (index: number): Node => struct.get(keys[index]) ?? struct
      const { name: firstName, place } = member(0)
      const name = firstName.slice(0, -keys[0].length) + keys[0].replace(/\d+/g, '*')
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
    if (++visited > ARRAY_LIMITS.names) {
      throw new InputError(`${root.place}: it has over ${formatCount(ARRAY_LIMITS.names)} arrays, too many to search.`)
    }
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
