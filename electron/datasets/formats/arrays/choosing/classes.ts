// A file without labels may have an array for each class, as in `left` and `right`.
import { quote } from '#shared/format'
import { soundsLikeClass } from '../../../roles/words'
import type { Source } from '../../reader'
import { isList } from '../lists'
import type { Node, Texts } from '../tree/node'
import { countOf } from '../tree/values'
import { isLongMatrix } from './continuous'
import { findNamed, hasOtherMeaning, labelRankOf, leafOf, parentOf, partOf, wordOf } from './names'
import { scopeOf, type Scope } from './scope'
import { askWhich, firstArrayOf, valuesIn, type Contents, type Option } from './signals'

const CLASS_NAME = /^((class|cond(ition)?)_?\w|(non_?)?targets?|standard|deviant)$/i
const BETWEEN_WORDS = /[./_]/

const wordsOf = ({ name }: Node): string[] => name.split(BETWEEN_WORDS)

/** Without the words that all of them have: `eeg_left` and `eeg_right` give left and right. */
function classNamesOf(arrays: readonly Node[]): string[] {
  const isShared = (word: string): boolean => arrays.every((node) => wordsOf(node).includes(word))
  const names = arrays.map((node) =>
    wordsOf(node)
      .filter((word) => !isShared(word))
      .join('_'),
  )
  return names.includes('') || new Set(names).size < names.length ? arrays.map(({ name }) => name) : names
}

const shapeOf = (node: Node): number[] => firstArrayOf(node)?.shape ?? []

const differingAxes = (arrays: readonly Node[]): number[] =>
  shapeOf(arrays[0]).flatMap((size, axis) => (arrays.some((node) => shapeOf(node)[axis] !== size) ? axis : []))

/** The file's arrays of samples, if it has no labels and they differ along one axis at most. */
function alikeIn({ nodes }: Contents): Node[] {
  const isFieldTrips = ({ name }: Node): boolean =>
    leafOf(name) === 'label' && nodes.some((other) => other.name === `${parentOf(name)}trial`)
  const isLabels = (node: Node): boolean =>
    labelRankOf(node) !== undefined && isList(node) && valuesIn(node) <= countOf(node) && !isFieldTrips(node)
  if (nodes.some(isLabels)) return []
  // A run is also a recording, and FieldTrip calls its signals `trial`.
  const mayBeSamples = (node: Node): boolean => !hasOtherMeaning(node) || /^(run|trials?|epochs?)$/.test(wordOf(node))
  const arrays = nodes.filter(
    (node) => valuesIn(node) > 0 && mayBeSamples(node) && (node.kind === 'cells' || !isList(node)),
  )
  const isAlike = (node: Node): boolean =>
    node.kind === arrays[0].kind && shapeOf(node).length === shapeOf(arrays[0]).length && !partOf(node)
  const areAlike = arrays.length > 1 && arrays.every(isAlike) && differingAxes(arrays).length <= 1
  return areAlike && !arrays.some(isLongMatrix) ? arrays : []
}

/** To offer, where their names do not show that they are classes: they might be sensors, or the same trials filtered. */
export function classesOption(contents: Contents): Option | undefined {
  const arrays = alikeIn(contents)
  return arrays.length > 0
    ? { value: arrays.map(({ name }) => name).join(','), detail: 'an array for each class' }
    : undefined
}

function classArraysOf(contents: Contents, source: Source, isOneOfMany: boolean): Node[] {
  const { array, label, forModel } = source
  if (array === undefined) {
    const arrays = label === undefined ? alikeIn(contents) : []
    const isClass = (name: string): boolean =>
      soundsLikeClass(name) || CLASS_NAME.test(name) || (forModel?.classes.includes(name) ?? false)
    // With one shape, they may be the left and right foot of a walk that the file's folder labels.
    if (
      arrays.length === 0 ||
      (isOneOfMany && arrays.every((node) => String(node.shape) === String(arrays[0].shape)))
    ) {
      return []
    }
    return classNamesOf(arrays).every(isClass) ? arrays : []
  }
  if (!array.includes(',') || contents.nodes.some(({ name }) => name === array)) return []
  const arrays = array.split(',').map((name) => {
    const found = findNamed(contents.nodes, name.trim())
    if (found && valuesIn(found) > 0) return found
    throw askWhich(contents, `there is no array of numbers ${quote(name.trim())} (data.array)`, 'data.array', [])
  })
  return [...new Set(arrays)]
}

export interface ClassScope extends Scope {
  /** The name of its class, as an array that lies beside it. */
  label: Texts
  /** Of its samples, where only that differs between the classes. */
  count?: number
}

/** Empty unless the file has an array for each class. */
export function classScopesOf(contents: Contents, source: Source, isOneOfMany: boolean): ClassScope[] {
  const arrays = classArraysOf(contents, source, isOneOfMany)
  if (arrays.length < 2) return []
  const names = classNamesOf(arrays)
  const axes = differingAxes(arrays)
  const isOf = (node: Node, name: string): boolean => name.split('_').every((word) => wordsOf(node).includes(word))
  return arrays.map((signals, place) => {
    // What is named after another class describes that one.
    const isOwn = (node: Node): boolean => isOf(node, names[place]) || !names.some((name) => isOf(node, name))
    const nodes = contents.nodes.filter((node) => !arrays.includes(node) && isOwn(node))
    const label: Texts = { ...signals, name: 'class', kind: 'texts', shape: [], read: () => [names[place]] }
    // Two matrices may as well differ in the length of their time.
    const isCounted = signals.kind === 'numbers' && signals.shape.length > 2 && axes.length === 1
    return { ...scopeOf({ ...contents, nodes }, signals), label, count: isCounted ? signals.shape[axes[0]] : undefined }
  })
}
