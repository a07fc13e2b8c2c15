// A quick look into a file of named arrays, which is taken at each plan.
import { basename, dirname, extname } from 'node:path'
import { InputError } from '#shared/errors'
import { absolutePath, statOf } from '../../../files/disk'
import type { FilteredSource } from '../reader'
import { catalogue } from './choosing/catalogue'
import { continuityOf, isLongMatrix } from './choosing/continuous'
import { fitsSignals } from './choosing/labels'
import { findNamed, labelRankOf, SIGNAL_WORDS, wordOf } from './choosing/names'
import { rateOf, scopeOf } from './choosing/scope'
import { chooseSignals, firstArrayOf, valuesIn, type Contents } from './choosing/signals'
import { isList } from './lists'
import { holdsOneSample } from './samples'
import { TooFarToLook } from './tree/inflating'
import { using, type Node, type Tree } from './tree/node'
import { openHdf5Tree } from './tree/open'
import { countOf } from './tree/values'

export interface Container {
  open: (path: string, scratch?: string, mostSkipped?: number) => Tree
  isNumpy: boolean
  mayHoldVolumes?: boolean
}

export const HDF5: Container = { open: openHdf5Tree, isNumpy: false, mayHoldVolumes: true }

type Ways = 'sample' | 'labelled sample' | 'trials' | 'recording'

/** Of a file among many, no more than this is unpacked for a look. */
const MOST_SKIPPED_BYTES = 2 ** 21
const MOST_REMEMBERED = 200_000
/** An array of fewer values, without a usual name, is a setting or a list of events. */
const FEWEST_VALUES = 16
const ONLY_A_PART = /^(data[-_ ]?)?(train(ing)?|test(ing)?|val(id(ation)?)?)([-_ ]?(data|set))?$/i
const MASK_WORD = /^(labels?|masks?|seg|segmentation|gt)$/

export function withContents<Value>(
  { open, isNumpy }: Container,
  path: string,
  scratch: string | undefined,
  use: (contents: Contents) => Value,
  mostSkipped?: number,
): Value {
  return using(open(path, scratch, mostSkipped), (root) => use({ path, nodes: catalogue(root), isNumpy }))
}

export const isLonePath = (path: string, source: FilteredSource): boolean => path === absolutePath(source.path)

const remembered = new Map<string, unknown>()

/** `otherwise` is for a file that cannot be made out. Reading it will say why. */
function look<Value>(what: string, path: string, source: FilteredSource, otherwise: Value, take: () => Value): Value {
  const { size, mtimeMs, ctimeMs } = statOf(path)
  const { array, axes, label, window } = source
  const key = JSON.stringify([what, path, size, mtimeMs, ctimeMs, array, axes, label, window !== undefined])
  if (remembered.has(key)) return remembered.get(key) as Value
  let found = otherwise
  try {
    found = take()
  } catch (error) {
    if (!(error instanceof InputError || error instanceof TooFarToLook)) throw error
  }
  if (remembered.size >= MOST_REMEMBERED) remembered.clear()
  remembered.set(key, found)
  return found
}

function waysIn(contents: Contents, source: FilteredSource, isLone: boolean): Ways | undefined {
  const isWindowed = source.window !== undefined
  function isData(node: Node): boolean {
    const first = firstArrayOf(node)
    if (!first || valuesIn(node) === 0) return false
    if (SIGNAL_WORDS.some((words) => words.test(wordOf(node))) || source.array !== undefined) return true
    return labelRankOf(node) === undefined && (isWindowed ? isLongMatrix(first) : valuesIn(node) >= FEWEST_VALUES)
  }
  if (!contents.nodes.some((node) => isData(node) || node.kind === 'unreadable')) return undefined
  if (isWindowed) return 'recording'
  const scope = scopeOf(contents, chooseSignals(contents, source))
  const continuity = continuityOf(scope)
  if (continuity === 'labelled' || (continuity && isLone)) return 'recording'
  if (isLone || !holdsOneSample(scope, source)) return 'trials'
  const isLabel = (node: Node): boolean =>
    countOf(node) === 1 &&
    (source.label === undefined ? labelRankOf(node) !== undefined : !!findNamed([node], String(source.label)))
  return scope.others.some(isLabel) ? 'labelled sample' : 'sample'
}

/** Undefined for a file that is no data, and for train.npz beside test.npz, which are two datasets. */
export function waysOf(container: Container, path: string, source: FilteredSource): Ways | undefined {
  const isPart = ONLY_A_PART.test(basename(path, extname(path))) && isLonePath(dirname(path), source)
  if (isPart && statOf(dirname(path)).isDirectory()) return undefined
  const isLone = isLonePath(path, source)
  const take = (): Ways | undefined =>
    withContents(
      container,
      path,
      undefined,
      (contents) => waysIn(contents, source, isLone),
      isLone ? Infinity : MOST_SKIPPED_BYTES,
    )
  return look(isLone ? 'lone' : 'member', path, source, source.window === undefined ? 'trials' : 'recording', take)
}

function areSignals(contents: Contents, source: FilteredSource): boolean {
  const { nodes } = contents
  const isBlock = (node: Node): boolean => [3, 4].includes(firstArrayOf(node)?.shape.length ?? 0)
  const blocks = nodes.filter(isBlock)
  if (blocks.length === 0) return nodes.some((node) => valuesIn(node) > 0 || node.kind === 'unreadable')
  const asked = typeof source.label === 'string' ? findNamed(nodes, source.label) : undefined
  if (blocks.some((node) => node === asked || (!asked && MASK_WORD.test(wordOf(node))))) return false
  return blocks.some((node) => {
    const scope = scopeOf(contents, node)
    const isLabels = (other: Node): boolean => {
      if (other === asked || labelRankOf(other) !== undefined) return fitsSignals(other, scope) || countOf(other) === 1
      // A voxel's size has three values.
      return isList(other) && countOf(other) > 4 && fitsSignals(other, scope) && !other.name.includes('@')
    }
    const isNamed = /^(x|signals?|i?eeg|emg|ecg|meg|trials|epochs)$/.test(wordOf(node))
    return isNamed || rateOf(scope) !== undefined || scope.others.some(isLabels)
  })
}

/** Whether an HDF5 file holds signals or samples with labels. If not, it holds volumes. */
export function holdsSignals(path: string, source: FilteredSource): boolean {
  if (source.window !== undefined || source.axes !== undefined || 'forModel' in source) return true
  if (source.weights !== undefined || source.voxelSize !== undefined) return false
  return look('kind', path, source, false, () =>
    withContents(HDF5, path, undefined, (contents) => areSignals(contents, source)),
  )
}
