// Arrays that list something for each sample or point: labels, subjects and cuts.
import { range } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { formatCount, quote } from '#shared/format'
import { LIMITS } from '#shared/limits'
import { joinCells } from '../../labels/cells'
import { shapeText, unexpected, type Node } from './tree/node'
import { countOf, readInto, textsIn } from './tree/values'

const BLOCK_VALUES = 2 ** 16

/** An array that lists something else than was expected. */
export class WrongShape extends InputError {}

/** A row, a column or one value. */
export const isList = ({ shape, kind }: Node): boolean =>
  kind !== 'unreadable' && kind !== 'struct' && shape.filter((size) => size > 1).length <= 1

function listIn(node: Node, fits: (count: number) => boolean, expected: string): string[] {
  if (node.kind === 'unreadable') throw unexpected(node, 'a list')
  if (isList(node) && fits(countOf(node))) return textsIn(node)
  throw new WrongShape(`${node.place}: the shape is ${shapeText(node)}, but it should list ${expected}.`)
}

export const oneEachIn = (node: Node, samples: number): string[] =>
  listIn(node, (count) => count === samples, `one value for each of the ${formatCount(samples)} signals`)

/** Each column of [samples, targets], each row of [targets, samples], or the one of [samples]. */
export function columnsIn(node: Node, samples: number, mayBeRows = false): string[][] {
  const along = node.shape.indexOf(samples)
  const targets = countOf(node) / samples
  if (node.shape.length !== 2 || along < 0 || (along > 0 && !mayBeRows) || targets < 2) {
    return [oneEachIn(node, samples)]
  }
  if (targets > LIMITS.targets || samples * targets > LIMITS.targetValues) {
    throw new InputError(
      `${node.place}: the shape is ${shapeText(node)}; there may be up to ${formatCount(LIMITS.targets)} targets, and ${formatCount(LIMITS.targetValues)} values of them in all.`,
    )
  }
  const texts = textsIn(node)
  const areSamplesFastest = node.isFortran === (along === 0)
  return range(targets).map((target) =>
    range(samples).map((row) => texts[areSamplesFastest ? target * samples + row : row * targets + target]),
  )
}

export const namesOfColumns = (name: string, columns: readonly unknown[]): string[] =>
  columns.map((_, place) => (columns.length > 1 ? `${name}${place + 1}` : name))

export const joinColumns = (columns: readonly string[][]): string[] =>
  columns[0].map((_, sample) => joinCells(columns.map((cells) => cells[sample])))

export function cutsIn(node: Node, place: string): number[] {
  const texts = listIn(node, (count) => count <= LIMITS.folds, `up to ${LIMITS.folds} cut positions`)
  return texts.map((text) => {
    if (!/^\d{1,15}$/.test(text)) {
      throw new InputError(`${place}: ${quote(text)} in the index is not a position; cuts are whole numbers from 0.`)
    }
    return Number(text)
  })
}

export interface Run {
  first: number
  value: string
}

/** Where a list's value changes. A list of numbers may be of any length. */
export function* runsIn(node: Node): Generator<Run> {
  if (node.kind !== 'numbers') {
    const texts = textsIn(node)
    for (const [first, value] of texts.entries()) if (value !== texts[first - 1]) yield { first, value }
    return
  }
  const count = countOf(node)
  const block = new Float64Array(Math.min(count, BLOCK_VALUES))
  let last: number | undefined
  for (let start = 0; start < count; start += block.length) {
    const values = readInto(node, block.subarray(0, count - start), start)
    for (let at = 0; at < values.length; at++) {
      if (values[at] === last || Object.is(values[at], last)) continue
      last = values[at]
      yield { first: start + at, value: String(last) }
    }
  }
}
