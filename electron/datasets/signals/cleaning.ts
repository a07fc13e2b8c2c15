// The rules for label maps, missing values and unequal lengths. Whatever they change or leave out is reported.
import { dirname } from 'node:path'
import { range } from '#shared/arrays'
import { InputError } from '#shared/errors'
import type { LengthRule } from '#shared/experiment/reading/any-data'
import { formatCount, listSome, plural, quote } from '#shared/format'
import { stretch, withLength } from '../dsp/resample'
import { joinRows, Reread, type Findings, type RawSample, type Source } from '../formats/reader'
import { splitCells } from '../labels/cells'
import { mapKeyOf, renamerFor } from '../labels/renaming'
import { canonicalName } from '../names'
import { fillGaps, missingWarning } from './missing'

const PLACES_NAMED = 3

/** Counts samples, and names the first few. */
class Affected {
  count = 0
  private readonly places: string[] = []

  constructor(private readonly path: string) {}

  add({ place }: RawSample): void {
    const own = place.startsWith(`${this.path}, `)
      ? place.slice(this.path.length + 2)
      : place.replace(dirname(this.path), '…')
    if (this.count++ < PLACES_NAMED) this.places.push(own)
  }

  get some(): string {
    return `${this.places.join('; ')}${this.count > PLACES_NAMED ? ' and more' : ''}`
  }
}

function* mapLabels(samples: Iterable<RawSample>, source: Source, { warnings }: Findings): Generator<RawSample> {
  const entries = Object.entries(source.labelMap ?? {})
  const rename = renamerFor(source.labelMap)
  const leftOut = new Map<string, number>()
  const seen = new Set<string>()
  for (const sample of samples) {
    if (splitCells(sample.label ?? '').length > 1) {
      throw new InputError(`${source.path}: data.labelMap renames the labels of one column, and there are several.`)
    }
    const name = canonicalName(sample.label ?? '')
    const label = rename(name)
    if (label !== undefined) seen.add(mapKeyOf(name))
    if (label !== undefined || source.forModel) yield { ...sample, label: label ?? sample.label }
    else leftOut.set(name, (leftOut.get(name) ?? 0) + 1)
  }
  const others = listSome(
    [...leftOut].map(([name, count]) => `${quote(name)} (${formatCount(count)})`),
    12,
  )
  if (seen.size === 0 && others) {
    throw new InputError(`${source.path}: data.labelMap has none of the labels, which are ${others}.`)
  }
  if (others) {
    warnings.push({ code: 'labels-left-out', message: `Left out, since data.labelMap does not list them: ${others}.` })
  }
  const idle = entries.flatMap(([from]) => (seen.has(mapKeyOf(from)) ? [] : quote(from)))
  if (idle.length > 0 && !source.forModel) {
    warnings.push({ code: 'labels-absent', message: `data.labelMap lists ${listSome(idle)}, which no sample has.` })
  }
}

/** Missing values at the end of every channel are how tables and arrays hold a shorter sample. */
function lengthOf({ values, channels }: Pick<RawSample, 'values' | 'channels'>): number {
  const width = values.length / channels
  let length = 0
  for (let channel = 0; channel < channels; channel++) {
    let end = width
    while (end > length && Number.isNaN(values[channel * width + end - 1])) end--
    length = end
  }
  return length
}

const DONE: Record<LengthRule, string> = {
  pad: 'padded with their last values',
  resample: 'stretched',
  cut: 'cut, or padded with their last values,',
  refuse: '',
}

const fitted = (row: Float32Array, length: number, rule: LengthRule): Float32Array =>
  rule === 'resample' ? stretch(row, length) : withLength(row, length)

/** What training would have left out or stopped at is marked instead, since every sample of new data gets a row. */
function whyNotPredictable({ values, channels, place }: RawSample, { missing, length }: Source): string | undefined {
  if (!values.includes(NaN)) return values.length === 0 ? `${place}: this sample has no values.` : undefined
  if (values.every(Number.isNaN)) return `${place}: this sample has no values.`
  const width = values.length / channels
  const used = length === undefined ? width : lengthOf({ values, channels })
  const rows = range(channels).map((channel) => values.subarray(channel * width, channel * width + used))
  if (missing === 'drop' || missing === 'refuse') {
    return rows.some((row) => row.includes(NaN))
      ? `${place}: a value is missing, and data.missing is ${missing}.`
      : undefined
  }
  const empty = missing === 'zero' ? -1 : rows.findIndex((row) => row.every(Number.isNaN))
  return empty < 0 ? undefined : `${place}: channel ${empty + 1} has no values.`
}

export function* cleaned(raw: Iterable<RawSample>, source: Source, findings: Findings): Generator<RawSample> {
  const { path, missing, lengths: rule = 'pad', forModel } = source
  const [filled, dropped, resized] = range(3).map(() => new Affected(path))
  // For a model that was trained on one length, another is the wrong shape.
  const keepsWidth = (forModel && source.length === undefined) || source.window !== undefined
  let common = source.length
  let shortest = Infinity
  let longest = 0
  let values = 0

  for (const sample of source.labelMap ? mapLabels(raw, source, findings) : raw) {
    const problem = forModel && (sample.problem ?? whyNotPredictable(sample, source))
    if (problem) {
      yield { ...sample, problem }
      continue
    }
    const { channels, place, image } = sample
    const width = sample.values.length / channels
    const length = keepsWidth || image ? width : lengthOf(sample)
    let rows: Float32Array[] = range(channels).map((channel) =>
      sample.values.subarray(channel * width, channel * width + length),
    )
    if (missing === 'drop' && (length === 0 || rows.some((row) => row.includes(NaN)))) {
      dropped.add(sample)
      continue
    }
    if (length === 0) {
      throw new InputError(`${place}: this sample has no values. Remove it, or set data.missing to drop.`)
    }
    const gaps = rows.reduce(
      (total, row, channel) => total + fillGaps(row, missing, `${place}, channel ${channel + 1}`),
      0,
    )
    if (gaps > 0) filled.add(sample)
    values += gaps
    shortest = Math.min(shortest, length)
    longest = Math.max(longest, length)
    if (image || (keepsWidth && source.length === undefined)) {
      yield sample
      continue
    }

    common ??= length
    if (length !== common && (rule === 'refuse' || (rule === 'pad' && length > (source.length ?? Infinity)))) {
      const inData = source.length === undefined ? 'the first has' : 'data.length is'
      const other = forModel ? 'the model takes' : inData
      throw new InputError(
        `${place}: this sample has ${plural(length, 'point')}, but ${other} ${formatCount(common)}. Set data.lengths to ${rule === 'pad' ? '' : 'pad, '}resample or cut.`,
      )
    }
    if (source.length === undefined && shortest < longest) continue
    if (length !== common || length !== width) resized.add(sample)
    if (length !== common) rows = rows.map((row) => fitted(row, common ?? length, rule))
    yield length === common && length === width ? sample : { ...sample, ...joinRows(rows, place) }
  }

  if (source.length === undefined && common !== undefined && shortest < longest) {
    throw new Reread({ length: rule === 'cut' ? shortest : longest })
  }
  const { warnings } = findings
  if (values > 0) {
    warnings.push(
      missingWarning(
        source,
        `${plural(values, 'value')} in ${plural(filled.count, 'sample')} ${values > 1 ? 'are' : 'is'}`,
        `: ${filled.some}`,
      ),
    )
  }
  if (dropped.count > 0) {
    warnings.push({
      code: 'missing-values',
      message: `${plural(dropped.count, 'sample is', 'samples are')} left out for missing values (data.missing): ${dropped.some}.`,
    })
  }
  if (source.length !== undefined && rule !== 'refuse') findings.lengthRule = rule
  if (resized.count === 0) return
  const message =
    source.length === undefined
      ? `Only missing values follow point ${formatCount(longest)} in every sample, so the samples end there.`
      : `Samples have ${[...new Set([shortest, longest])].map(formatCount).join(' to ')} points, and are ${DONE[rule]} to ${formatCount(source.length)} (data.lengths): ${resized.some}.`
  warnings.push({ code: 'unequal-lengths', message })
}
