// The signals of a file, or of one of its cells, with the arrays that describe them.
import { range } from '#shared/arrays'
import { columnsIn, isList } from '../lists'
import type { Node, Texts } from '../tree/node'
import { countOf, numberIn, textIn, textsIn } from '../tree/values'
import { CHANNELS_WORD, labelRankOf, leafOf, parentOf, partOf, RATE_WORD, TIME_WORD, wordOf } from './names'
import { firstArrayOf, sizesOf, type Contents } from './signals'

export interface Scope extends Contents {
  signals: Node
  /** The arrays that may describe the signals, the nearest first. */
  others: Node[]
  /** Of the cell or group that it is. */
  key?: string
}

/** More different texts than this, of which none repeats, are no classes. */
const MOST_LONE_CLASSES = 8

/** How much of the way to them is the same. */
export function nearness(node: Node, signals: Node): number {
  if (node.name.startsWith(`${signals.name}@`)) return Infinity
  const [own, other] = [node, signals].map(({ name }) => parentOf(name).split(/[./]/))
  const shared = other.findIndex((step, place) => step !== own[place])
  return 2 * (shared < 0 ? other.length : shared) + Number(partOf(node) === partOf(signals))
}

/** Each column of a matrix, named with its number from 1. */
export function columnNodes(node: Node, signals: Node): Texts[] {
  const rows = node.shape.find((size) => sizesOf(signals).includes(size))
  if (rows === undefined || node.shape.length !== 2 || node.kind === 'unreadable') return []
  return columnsIn(node, rows, true).map((cells, place) => ({
    name: `${node.name}${place + 1}`,
    place: `${node.place}, column ${place + 1}`,
    kind: 'texts',
    shape: [rows],
    isFortran: false,
    read: () => cells,
  }))
}

/** FieldTrip's trialinfo is a table without names. */
const withColumns = (nodes: readonly Node[], signals: Node): Node[] =>
  nodes.flatMap((node) => {
    const isTable = wordOf(node) === 'trialinfo' && node.kind === 'numbers' && node.shape[1] > 1
    return isTable && node.shape[0] === countOf(signals) ? columnNodes(node, signals) : node
  })

export function scopeOf(contents: Contents, signals: Node): Scope {
  // Those of another part, as x_test is beside x_train, are another dataset.
  const others = contents.nodes
    .filter((node) => node !== signals && ['', partOf(signals)].includes(partOf(node)))
    .map((node) => ({ node, near: Math.min(nearness(node, signals), Number.MAX_SAFE_INTEGER) }))
    .sort((a, b) => b.near - a.near)
    .map(({ node }) => node)
  return { ...contents, signals, others: withColumns(others, signals) }
}

/** Of one cell of the signals. Whatever has as many cells or values is cut down to its own. */
export function cellScope(scope: Scope, index: number): Scope {
  const count = countOf(scope.signals)
  const names = channelListOf(scope)
  function own(node: Node): Node {
    if (countOf(node) !== count || (node === names && node.kind === 'cells' && countOf(node.at(0)) <= 1)) return node
    if (node.kind === 'cells') return { ...node.at(index), name: node.name }
    if (!isList(node) || count === 1 || node === names) return node
    return { ...node, kind: 'texts', shape: [], read: () => [textsIn(node)[index]] }
  }
  const signals = own(scope.signals)
  const key = (scope.signals.kind === 'cells' ? scope.signals.keys?.[index] : undefined) ?? String(index + 1)
  return { ...scope, signals, others: withColumns(scope.others.map(own), signals), key }
}

export const cellScopes = (scope: Scope): Scope[] =>
  range(countOf(scope.signals)).map((index) => cellScope(scope, index))

export const isFieldTrip = ({ signals }: Scope): boolean => leafOf(signals.name) === 'trial'

export const findWord = ({ others }: Scope, word: RegExp, fits: (node: Node) => boolean): Node | undefined =>
  others.find((node) => word.test(wordOf(node)) && fits(node))

/** What the first cell holds, where each trial has its own. */
const firstOf = (node: Node): Node => (node.kind === 'cells' && countOf(node) > 0 ? node.at(0) : node)

export function rateOf(scope: Scope, word = RATE_WORD): number | undefined {
  const rateIn = (node: Node): number => numberIn(firstOf(node)) ?? Number(textIn(firstOf(node)))
  const node = findWord(scope, word, (own) => rateIn(own) > 0 && rateIn(own) < Infinity)
  return node && rateIn(node)
}

/** The times of the points: those of the first trial, where each has its own. */
export function timesOf(scope: Scope): Node | undefined {
  const node = findWord(scope, TIME_WORD, (own) => firstOf(own).kind === 'numbers' && isList(firstOf(own)))
  return node && firstOf(node)
}

const holdsNames = (node: Node): boolean =>
  isList(node) && (node.kind === 'texts' || (node.kind === 'cells' && countOf(node) > 0 && !firstArrayOf(node)))

/** To FieldTrip and many others, labels are the names of the channels. */
function areChannelLabels(node: Node, scope: Scope): boolean {
  if (/chanlocs\.labels$/i.test(node.name) || (isFieldTrip(scope) && leafOf(node.name) === 'label')) return true
  const count = countOf(node)
  if (scope.isNumpy || !/^labels?$/.test(wordOf(node)) || !firstArrayOf(scope.signals)?.shape.includes(count)) {
    return false
  }
  const hasOtherLabels = scope.others.some((other) => other !== node && labelRankOf(other) !== undefined)
  const areNames = count > 1 && textIn(firstOf(node)) !== '' && (node.kind === 'texts' || countOf(firstOf(node)) === 1)
  return areNames && (hasOtherLabels || count > MOST_LONE_CLASSES) && new Set(textsIn(node)).size === count
}

export const channelListOf = (scope: Scope): Node | undefined =>
  scope.others.find((node) => holdsNames(node) && (CHANNELS_WORD.test(wordOf(node)) || areChannelLabels(node, scope)))

export function channelNamesOf(scope: Scope): string[] | undefined {
  const list = channelListOf(scope)
  return list && textsIn(countOf(firstOf(list)) > 1 ? firstOf(list) : list)
}
