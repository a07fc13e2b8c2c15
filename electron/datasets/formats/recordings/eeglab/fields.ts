// The fields of an EEGLAB dataset, which a .set holds under EEG or, since 2021, at its top.
import { basename, extname } from 'node:path'
import { range } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { formatCount, quote } from '#shared/format'
import { findNamedFile } from '../../../../files/named'
import type { Channel } from '../../../recordings/recording'
import type { Node, Struct } from '../../arrays/tree/node'
import { countOf, numberIn, numbersIn, textIn } from '../../arrays/tree/values'
import { checkEventCount } from '../events'
import { RECORDING_LIMITS } from '../limits'

export interface Event {
  type: string
  /** From 0, and perhaps between two points. It runs on across epochs. */
  point: number
  points: number
  /** From 0, as is its place among the events of the original recording. */
  epoch?: number
  original?: number
}

export function datasetIn(root: Struct, path: string): Struct {
  const inner = root.get('EEG') ?? root.get('ALLEEG')
  const dataset = inner?.kind === 'struct' ? inner : root
  if (countOf(dataset) !== 1) {
    throw new InputError(`${path}: it holds several datasets. In EEGLAB, save each in a file of its own.`)
  }
  if (!dataset.fields.includes('data') || !dataset.fields.includes('srate')) {
    throw new InputError(
      `${path}: this is not an EEGLAB dataset, which has the fields data and srate. If it holds arrays, rename it to .mat.`,
    )
  }
  return dataset
}

/** Undefined if it is empty. */
export function countIn(dataset: Struct, field: string, path: string): number | undefined {
  const count = numberIn(dataset.get(field))
  if (count === undefined || (Number.isSafeInteger(count) && count >= 0)) return count
  throw new InputError(`${path}: the dataset is damaged: ${field} is ${count}.`)
}

export function rateOf(dataset: Struct, path: string): number {
  const rate = numberIn(dataset.get('srate')) ?? NaN
  if (rate >= 1e-6 && rate <= 1e9) return rate
  throw new InputError(`${path}: the dataset is damaged: its rate, srate, is no positive number.`)
}

/** Undefined if the values are in the .set. Renaming the two files leaves the old name in it, so its own name comes first. */
export function dataFileOf(dataset: Struct, path: string, given: string): string | undefined {
  const data = dataset.get('data')
  const name = data?.kind === 'texts' ? textIn(data) : undefined
  if (!name || name === 'EEGDATA') return undefined
  const extension = extname(name)
  if (!/^\.(fdt|dat)$/i.test(extension)) {
    throw new InputError(`${path}: its data is not in it, nor in a .fdt. Load it in EEGLAB and save it again.`)
  }
  const found =
    findNamedFile(path, basename(path, extname(path)) + extension, given) ?? findNamedFile(path, name, given)
  if (found === undefined) throw new InputError(`${path}: it names ${quote(name)}, which is not beside it.`)
  return found
}

type Row = (field: string) => Node | undefined

/** The elements of a struct array. Python writes one as a cell of structs, unless it is told otherwise. */
function rowsOf(node: Node | undefined, path: string): Row[] {
  if (node?.kind !== 'struct' && node?.kind !== 'cells') return []
  if (node.kind === 'struct' && node.fields.length === 0) return []
  checkEventCount(countOf(node), path)
  return range(countOf(node)).map((index): Row => {
    if (node.kind === 'struct') return (field) => node.get(field, index)
    const cell = node.at(index)
    return (field) => (cell.kind === 'struct' ? cell.get(field) : undefined)
  })
}

const TRIGGER_TYPES = /^(stim|trig(ger)?|status|event|marker)$/i

export function channelsOf(dataset: Struct, count: number, rate: number, path: string): Channel[] {
  if (count === 0 || count > RECORDING_LIMITS.channels) {
    throw new InputError(`${path}: a dataset must have from 1 to ${formatCount(RECORDING_LIMITS.channels)} channels.`)
  }
  const rows = rowsOf(dataset.get('chanlocs'), path)
  return range(count).map((index) => {
    const row = rows.at(index)
    const type = textIn(row?.('type'))?.trim() ?? ''
    return {
      name: textIn(row?.('labels'))?.trim() || String(index + 1),
      rate,
      unit: 'µV',
      whyIgnored: TRIGGER_TYPES.test(type) ? `EEGLAB gives it the type ${type}.` : undefined,
    }
  })
}

function fromZero(node: Node | undefined): number | undefined {
  const number = numberIn(node)
  return number !== undefined && Number.isFinite(number) ? number - 1 : undefined
}

/** One that has no latency is at NaN. */
export const eventsOf = (dataset: Struct, path: string): Event[] =>
  rowsOf(dataset.get('event'), path).map((row) => ({
    type: textIn(row('type'))?.trim() ?? '',
    point: fromZero(row('latency')) ?? NaN,
    points: Math.min(numberIn(row('duration')) || 0, Number.MAX_SAFE_INTEGER),
    epoch: fromZero(row('epoch')),
    original: fromZero(row('urevent')),
  }))

/** Gives the point of an event in the recording that the epochs were cut from. */
export function originalPoints(dataset: Struct, path: string): (event: Event) => number | undefined {
  const rows = rowsOf(dataset.get('urevent'), path)
  return ({ original = -1 }) => (original in rows ? fromZero(rows[original]('latency')) : undefined)
}

const REJECTIONS = ['manual', 'global', 'thresh', 'const', 'jp', 'kurt', 'freq'].flatMap((by) => [
  `rej${by}`,
  `icarej${by}`,
])

/** The epochs that were marked for rejection, by hand or by a rule, and are still there. */
export function rejectedOf(dataset: Struct, epochs: number): Set<number> {
  const reject = dataset.get('reject')
  const rejected = new Set<number>()
  for (const field of REJECTIONS) {
    const marks = reject?.kind === 'struct' ? reject.get(field) : undefined
    if (marks?.kind !== 'numbers' || countOf(marks) !== epochs) continue
    numbersIn(marks).forEach((mark, epoch) => mark > 0 && rejected.add(epoch))
  }
  return rejected
}
