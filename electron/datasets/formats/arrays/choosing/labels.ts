// Which of a file's arrays hold the labels, and what they say.
import { quote } from '#shared/format'
import { LIMITS } from '#shared/limits'
import { columnsAsked } from '../../../labels/cells'
import { NO_LABELS_ADVICE, type Source } from '../../reader'
import { FROM_FOLDER } from '../../tables/point-columns'
import { isList, runsIn } from '../lists'
import { unexpected, type Node } from '../tree/node'
import { countOf } from '../tree/values'
import { findNamed, hasOtherMeaning, labelRankOf, shortNameOf } from './names'
import { channelListOf, columnNodes, nearness, type Scope } from './scope'
import { askWhich, sizesOf, valuesIn } from './signals'

export type LabelSource = Pick<Source, 'label' | 'group' | 'forModel' | 'inManifest'>

export interface LabelSearch {
  /** Whether it is an error to find none. */
  isNeeded: boolean
  /** Whether a list is taken for labels by its shape and values alone, even if none are needed. */
  mayGoByShape?: boolean
  /** The name that they had in the files before, or in the training data. */
  known?: string
}

/** Whether it has a value, or a row of them, for each step along some axis of the signals. */
export function fitsSignals(node: Node, { signals }: Scope): boolean {
  const sizes = sizesOf(signals).filter((size) => size > 1 || signals.kind === 'cells')
  if (isList(node)) return sizes.includes(countOf(node)) && valuesIn(node) <= countOf(node)
  const isMatrix = node.kind === 'numbers' && node.shape.length === 2 && node.shape.join() !== signals.shape.join()
  return isMatrix && node.shape.some((size) => sizes.includes(size))
}

/** A few names or whole numbers, which repeat. */
function isLabelLike(node: Node): boolean {
  if (!isList(node) || (node.kind === 'cells' && !['numbers', 'texts'].includes(node.at(0).kind))) return false
  const most = Math.min(LIMITS.classes, Math.max(2, countOf(node) / 2))
  const seen = new Set<string>()
  for (const { value } of runsIn(node)) {
    if (seen.add(value).size > most || Number(value) % 1) return false
  }
  return seen.size > 1
}

export const labelLikeAmong = (nodes: readonly Node[]): Node[] =>
  nodes.filter((node) => !hasOtherMeaning(node) && isLabelLike(node))

/** Also one column of a matrix, as `labels2`. */
export function findList(scope: Scope, name: string): Node | undefined {
  const all = [...scope.others, ...scope.nodes]
  const whole = findNamed(scope.others, name) ?? findNamed(scope.nodes, name)
  const [, stem, column] = /^(.+?)\W*(\d+)\W*$/.exec(name) ?? []
  const matrix = !whole && stem ? findNamed(all, stem) : undefined
  return whole ?? (matrix && columnNodes(matrix, scope.signals)[Number(column) - 1])
}

function askedLabels(scope: Scope, { label, forModel, inManifest }: LabelSource, options: Node[]): Node[] {
  if (label === FROM_FOLDER || inManifest?.includes('label')) return []
  const names = columnsAsked(
    label,
    scope.nodes.map(({ name }) => name),
  )
  return [...new Set(names.map(String))].flatMap((name) => {
    const found = findList(scope, name)
    if (found ?? forModel) return found ?? []
    throw askWhich(scope, `there is no array ${quote(name)} (data.label)`, 'data.label', options)
  })
}

/** Those of the surest name, and of these the nearest. */
function bestNamed(nodes: readonly Node[], { signals }: Scope): Node[] {
  const surest = Math.min(...nodes.map((node) => labelRankOf(node) ?? Infinity))
  const sure = nodes.filter((node) => labelRankOf(node) === surest)
  return sure.filter((node) => nearness(node, signals) === nearness(sure[0], signals))
}

export function chooseLabels(
  scope: Scope,
  source: LabelSource,
  { isNeeded, mayGoByShape, known }: LabelSearch,
): Node[] {
  const channels = channelListOf(scope)
  const subjects = source.group === undefined ? undefined : findNamed(scope.others, String(source.group))
  const others = scope.others.filter((node) => node !== channels && node !== subjects)
  const fitting = others.filter((node) => fitsSignals(node, scope))
  const options = fitting.filter((node) => isList(node) || labelRankOf(node) !== undefined)
  const asked = askedLabels(scope, source, options)
  if (asked.length > 0) return asked
  const same = fitting.filter((node) => shortNameOf(node) === known)
  if (same.length === 1) return same

  const ask = (cause: string): Error => askWhich(scope, cause, 'data.label', options, ` ${NO_LABELS_ADVICE}`)
  const single = others.filter((node) => isList(node) && countOf(node) === 1)
  const unusable = others.filter(({ kind }) => kind === 'unreadable')
  const named = [[...fitting, ...unusable], single]
    .map((nodes) => bestNamed(nodes, scope))
    .find(({ length }) => length > 0)
  if (named?.[0].kind === 'unreadable') throw unexpected(named[0], 'labels')
  if (named && (named.length === 1 || scope.isNumpy)) return [named[0]]
  const likely = isNeeded || mayGoByShape ? labelLikeAmong(fitting) : []
  if (!isNeeded) return likely.length === 1 && !named ? likely : []
  if (named) throw ask('several arrays are named like labels')

  // One of the wrong shape is refused for that.
  const misshapen = bestNamed(others, scope).slice(0, 1)

  if (likely.length === 1 && misshapen.every((node) => countOf(node) < countOf(likely[0]) / 2)) return likely
  if (misshapen.length > 0) return misshapen
  if (unusable.length > 0 && options.length === 0) throw unexpected(unusable[0], 'labels')
  throw ask('no array is named labels or y')
}

/** The number of each row's only 1, from `first`. Undefined unless each row has exactly one, among zeros. */
export function fromOneHot(columns: readonly string[][], first: number): string[] | undefined {
  if (columns.length < 2) return undefined
  const labels: string[] = []
  for (const row of columns[0].keys()) {
    const hot = columns.findIndex((cells) => cells[row] === '1')
    if (hot < 0 || columns.some((cells, column) => column !== hot && cells[row] !== '0')) return undefined
    labels.push(String(first + hot))
  }
  return labels
}
