// Which of a file's arrays holds the signals.
import { InputError, type Choice } from '#shared/errors'
import { listSome, plural, quote } from '#shared/format'
import type { FilteredSource } from '../../reader'
import { isList } from '../lists'
import { shapeText, unexpected, type Node, type Numbers } from '../tree/node'
import { countOf } from '../tree/values'
import { findNamed, hasOtherMeaning, labelRankOf, partOf, shortNameOf, SIGNAL_WORDS, wordOf } from './names'

export interface Contents {
  path: string
  nodes: Node[]
  /** Of an .npz, in which the first array with a usual name is meant, and the axes are in the usual order if they can be. */
  isNumpy: boolean
}

export type Option = Choice['options'][number]

/** An array with this many times the values of any other is the large one. */
const DOMINANCE = 10
const FEWEST_LARGE_VALUES = 1000
const MOST_LISTED = 10
const MOST_OPTIONS = 50

/** The array itself, or that in its first cell. */
export function firstArrayOf(node: Node, depth = 2): Numbers | undefined {
  if (node.kind !== 'cells') return node.kind === 'numbers' ? node : undefined
  return depth > 0 && countOf(node) > 0 ? firstArrayOf(node.at(0), depth - 1) : undefined
}

export function valuesIn(node: Node): number {
  const first = firstArrayOf(node)
  if (!first || countOf(first) < 2) return 0
  return node.kind === 'cells' ? countOf(node) * countOf(first) : countOf(node)
}

export function describe(node: Node): string {
  if (node.kind === 'unreadable') return node.what
  if (node.kind === 'texts') return plural(countOf(node), 'text')
  const first = node.kind === 'cells' ? firstArrayOf(node, 1) : undefined
  if (first) return `${plural(countOf(node), 'cell')} of ${shapeText(first)}`
  return node.kind === 'cells' ? plural(countOf(node), 'cell') : shapeText(node)
}

/** `key` is the setting that would name one of the `options`. */
export function askWhich(contents: Contents, cause: string, key: string, options: Node[], advice = ''): InputError {
  const { path, nodes } = contents
  const all = [...options, ...nodes.filter(({ name }) => !options.some((option) => option.name === name))]
  const listed = all.slice(0, MOST_LISTED).map((node) => `${quote(node.name)} (${describe(node)})`)
  const choice: Choice = {
    key,
    options: options.slice(0, MOST_OPTIONS).map((node) => ({ value: node.name, detail: describe(node) })),
  }
  const asked = options.length > 0 ? ` Choose with ${key}.` : ''
  return new InputError(
    `${path}: ${cause}. Its arrays are ${listSome(listed, MOST_LISTED, all.length) || 'none'}.${asked}${advice}`,
    options.length > 0 ? { choice } : {},
  )
}

/** The sizes that a list beside it would have, with a value for each sample. */
export const sizesOf = (node: Node): number[] => (node.kind === 'cells' ? [countOf(node)] : node.shape)

const bySize = (nodes: readonly Node[]): Node[] => nodes.toSorted((a, b) => valuesIn(b) - valuesIn(a))

const isDominant = ([first, second]: (Node | undefined)[]): boolean =>
  first !== undefined && (!second || valuesIn(first) >= DOMINANCE * valuesIn(second))

function evidentAmong(numeric: readonly Node[], { nodes, isNumpy }: Contents): Node | undefined {
  const most = numeric.reduce((size, node) => Math.max(size, valuesIn(node)), 0)
  for (const words of SIGNAL_WORDS) {
    const usual = numeric.filter((node) => words.test(wordOf(node)))
    if (isNumpy && usual.length > 0 && words === SIGNAL_WORDS[0]) return usual.find((node) => !partOf(node)) ?? usual[0]
    const large = bySize(usual.filter((node) => DOMINANCE * valuesIn(node) > most))
    if (large.length > 0) return isDominant(large) ? large[0] : undefined
  }
  const unnamed = bySize(numeric.filter((node) => !hasOtherMeaning(node) && labelRankOf(node) === undefined))
  const lengths = new Set(nodes.filter((node) => isList(node) && valuesIn(node) <= countOf(node)).map(countOf))
  const fitting = unnamed.filter(
    (node) => (node.kind === 'cells' || !isList(node)) && sizesOf(node).some((size) => size > 1 && lengths.has(size)),
  )
  if (isDominant(fitting) && DOMINANCE * valuesIn(fitting[0]) > most) return fitting[0]
  if (unnamed.length === 1 || (isDominant(unnamed) && most >= FEWEST_LARGE_VALUES)) return unnamed[0]
  return numeric.length === 1 ? numeric[0] : undefined
}

function checked(node: Node): Node {
  const first = node.kind === 'cells' && countOf(node) > 0 ? node.at(0) : node
  if (!firstArrayOf(node)) throw unexpected(first, 'numbers')
  return node
}

/** `known` is the name that the signals had in the files before, or in the training data. `more` is offered too. */
export function chooseSignals(contents: Contents, source: FilteredSource, known?: string, more?: Option): Node {
  const { nodes } = contents
  const numeric = nodes.filter((node) => valuesIn(node) > 0)
  const options = bySize(numeric.filter((node) => !isList(node) || labelRankOf(node) === undefined))
  const ask = (cause: string): InputError => askWhich(contents, cause, 'data.array', options)
  if (source.array !== undefined) {
    const asked = { name: source.array, place: '' }
    const inside = numeric.filter(({ name }) =>
      [`${asked.name}.`, `${asked.name}/`].some((own) => name.startsWith(own)),
    )
    // The test part of a file is asked for as Keras names it.
    const ofPart = asked.name === 'x_test' ? numeric.filter((node) => partOf(node) === 'test') : inside
    const found = findNamed(nodes, asked.name) ?? evidentAmong(ofPart, contents)
    if (!found) throw ask(`there is no array ${quote(asked.name)} (data.array)`)
    return checked(found)
  }
  const ofTraining = numeric.filter((node) => ['', 'train'].includes(partOf(node)))
  const candidates = ofTraining.some((node) => partOf(node) === 'train') ? ofTraining : numeric
  const same = candidates.filter((node) => shortNameOf(node) === known)
  const unusable = nodes.filter(({ kind }) => kind === 'unreadable')
  const meant = unusable.find((node) => SIGNAL_WORDS[0].test(wordOf(node)))
  const found = same.length === 1 ? same[0] : evidentAmong(candidates, contents)
  if (found && (!meant || SIGNAL_WORDS[0].test(wordOf(found)))) return found
  if (meant ?? (numeric.length === 0 && unusable.length > 0)) throw unexpected(meant ?? unusable[0], 'numbers')
  if (numeric.length === 0) throw ask('no array holds signals')
  const { message, choice } = ask('it is not evident which array holds the signals')
  if (!more || !choice) throw new InputError(message, { choice })
  throw new InputError(`${message} For ${more.detail}, set it to ${quote(more.value)}.`, {
    choice: { ...choice, options: [more, ...choice.options] },
  })
}
