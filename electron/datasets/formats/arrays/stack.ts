// The samples of one array, or of one cell array with a sample in each cell.
import { range, spreadOver } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { formatCount } from '#shared/format'
import { LIMITS } from '#shared/limits'
import { meaningOf } from '../../roles/words'
import type { RawSample, Source } from '../reader'
import { samplesIn, shapeUnder, type Axis } from './blocks'
import { chooseAxes, type AxisEvidence, type ChosenAxes } from './choosing/axes'
import { fitsSignals, labelLikeAmong } from './choosing/labels'
import { labelRankOf, shortNameOf, wordOf } from './choosing/names'
import {
  cellScope,
  channelListOf,
  channelNamesOf,
  findWord,
  isFieldTrip,
  rateOf,
  timesOf,
  type Scope,
} from './choosing/scope'
import { isList } from './lists'
import type { Cells, Node, Numbers } from './tree/node'
import { asNumbers, countOf, numbersIn } from './tree/values'

export interface Stack extends ChosenAxes {
  count: number
  samples: () => Iterable<Pick<RawSample, 'values' | 'channels' | 'image'> & { place?: string }>
}

const MOST_COLOURS = 4
const MOST_ASPECT = 4
const COMPARED_CELLS = 12

/** Three axes, of which the first or the last has a few colours. */
function looksLikeImage({ shape }: Node): boolean {
  const [colours, short, long] = shape.toSorted((a, b) => a - b)
  const isAtEnd = colours === shape[0] || colours === shape[2]
  return shape.length === 3 && isAtEnd && colours <= MOST_COLOURS && short > MOST_COLOURS && long <= MOST_ASPECT * short
}

/** Whether an array that lies in a cell, or in one of many files, has several samples. */
export function holdsMany(scope: Scope): boolean {
  const { signals, others } = scope
  if (signals.kind === 'cells') return true
  const channels = channelListOf(scope)
  const isLabels = (node: Node): boolean => node !== channels && labelRankOf(node) !== undefined
  if (others.some((node) => isLabels(node) && fitsSignals(node, scope))) return true
  const hasThreeAxes = signals.shape.filter((size) => size > 1).length > 2
  // A list as long as the time of one sample may mark its points.
  const lists = others.filter(
    (node) =>
      node !== channels && fitsSignals(node, scope) && (hasThreeAxes || countOf(node) < Math.max(...signals.shape)),
  )
  if (labelLikeAmong(lists).length > 0) return true
  return hasThreeAxes && (!looksLikeImage(signals) || rateOf(scope) !== undefined)
}

/** Whether each cell has several samples, as where there is a cell for each subject. */
export const hasCellsOfMany = (scope: Scope): boolean =>
  scope.signals.kind === 'cells' && holdsMany(cellScope(scope, 0))

export function evidenceIn(
  scope: Scope,
  { axes, forModel, literal }: Source,
  holds: AxisEvidence['holds'],
): AxisEvidence {
  const times = timesOf(scope)
  const channels = channelNamesOf(scope)?.length
  const isNamedImages = /^(image|img|picture)s?$/.test(wordOf(scope.signals))
  const points = times && countOf(times)
  const { isNumpy } = scope
  return { asked: axes, holds, channels, points, model: forModel, isNumpy, isLiteral: literal, isNamedImages }
}

function cellStack(scope: Scope, cells: Cells, source: Source): Stack {
  const count = countOf(cells)
  if (count > LIMITS.samples) {
    throw new InputError(`${cells.place}: a dataset may have up to ${formatCount(LIMITS.samples)} samples.`)
  }
  const first = asNumbers(cells.at(0))
  const shapes = spreadOver(count, Math.min(count, COMPARED_CELLS)).map((index) => cells.at(index).shape)
  const varying = first.shape.filter((size, axis) => shapes.some((shape) => shape[axis] !== size))
  const evidence = evidenceIn(scope, source, 'one')
  const asked = source.axes ?? (isFieldTrip(scope) && channelListOf(scope) ? 'channels,time' : undefined)
  const points = varying.length === 1 ? varying[0] : evidence.points
  const { axes } = chooseAxes(first, { ...evidence, asked, points })

  /** A trial of one channel may be a row or a column. */
  function axesOf(cell: Numbers): Axis[] {
    if (isList(first) && isList(cell) && asked === undefined) {
      const along = cell.shape.indexOf(countOf(cell))
      return cell.shape.map((_, axis) => (axis === along ? 'time' : 'spare'))
    }
    if (cell.shape.length === axes.length) return axes
    throw new InputError(`${cell.place}: it has ${cell.shape.length} axes, and the first ${axes.length}.`)
  }
  function* samples(): ReturnType<Stack['samples']> {
    for (let index = 0; index < count; index++) {
      const cell = asNumbers(cells.at(index))
      const own = axesOf(cell)
      const { channels, image } = shapeUnder(cell, own)
      for (const values of samplesIn(cell, own, source.scratch)) yield { values, channels, image, place: cell.place }
    }
  }
  return { count, axes, samples }
}

export interface StackOptions {
  labels: readonly Node[]
  holds: AxisEvidence['holds']
  mayGuess: boolean
  /** Of the samples, if something else than a list shows it. */
  count?: number
}

export function stackOf(scope: Scope, source: Source, options: StackOptions): Stack {
  const { labels, holds, mayGuess } = options
  if (scope.signals.kind === 'cells') return cellStack(scope, scope.signals, source)
  const signals = asNumbers(scope.signals)
  const isSubjects = (node: Node): boolean => meaningOf(shortNameOf(node)) === 'subject' && fitsSignals(node, scope)
  const list = labels.find((node) => countOf(node) > 1) ?? scope.others.find(isSubjects)
  const sizes = list && (isList(list) ? [countOf(list)] : list.shape.toSorted((a, b) => b - a))
  const hasLabelColumn = list?.shape.length === 2 && list.shape[0] > list.shape[1]
  const evidence = {
    ...evidenceIn(scope, source, holds),
    samples: options.count ? [options.count] : sizes,
    hasLabelColumn,
  }
  const chosen = chooseAxes(signals, evidence, mayGuess)
  const { samples: count, channels, image } = shapeUnder(signals, chosen.axes)
  function* samples(): ReturnType<Stack['samples']> {
    for (const values of samplesIn(signals, chosen.axes, source.scratch)) yield { values, channels, image }
  }
  return { ...chosen, count, samples }
}

/** From FieldTrip's sampleinfo: each trial's first and last point in its recording, from 1. */
export function spansOf(scope: Scope, count: number, rate: number | undefined): [number, number][] | undefined {
  const node = findWord(scope, /^sampleinfo$/, ({ kind, shape }) => kind === 'numbers' && shape.join() === `${count},2`)
  if (!node || rate === undefined) return undefined
  const points = numbersIn(node)
  const spans = range(count).map((trial): [number, number] => {
    const [first, last] = node.isFortran ? [trial, count + trial] : [2 * trial, 2 * trial + 1]
    return [(points[first] - 1) / rate, points[last] / rate]
  })
  return spans.every(([start, end]) => start >= 0 && end > start && end < Infinity) ? spans : undefined
}
