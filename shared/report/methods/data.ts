// What the data was, and how it was made into samples.
import { median } from '../../arrays'
import { describeShape, formatCount, formatMeanCount, plural } from '../../format'
import type { ScoredRun } from '../../runs/run'
import { highestOf } from '../../samples/dataset'
import { pictureMethod } from '../../samples/pictures'
import { describeCoding } from '../../samples/sound'
import { reportOf } from '../../tasks/reports'
import type { Census } from '../census'
import type { Reported } from '../contents'
import { groupNoun, listOf, sampleNoun, sizeWords } from '../words'
import { ofScored } from './clause'
import { EXCLUSION_CLAUSES } from './exclusions'
import { filterWords } from './preprocessing'

const MOST_CHANNELS_NAMED = 16

function spreadOf({ all: { bySubject } }: Census, noun: string): string {
  const counts = [...bySubject.values()].sort((a, b) => a - b)
  const least = counts[0]
  const most = counts[counts.length - 1]
  if (counts.length < 2 || most === 1) return ''
  if (least === most) return ` (${formatCount(most)} per ${noun})`
  return ` (median ${formatMeanCount(median(counts))} per ${noun}, range ${formatCount(least)} to ${formatCount(most)})`
}

function comprising(run: Reported<ScoredRun>, part: 'data' | 'test'): string | undefined {
  const data = run[part]
  const census = run.census[part]
  if (!data || !census) return undefined
  const nouns = { sample: sampleNoun(run), group: groupNoun(data) }
  const outputs = reportOf(run.settings).outputs?.(run.classes, census, nouns)
  const whole = part === 'data' ? 'the data' : 'a separate, fixed test set'
  return `${whole} comprised ${sizeWords(data, nouns.sample)}${spreadOf(census, nouns.group)}${outputs ? `, ${outputs}` : ''}`
}

function identifying({ data, test }: ScoredRun): string | undefined {
  if (data.groups > 0 && !data.areGroupsFiles) return undefined
  return `the ${test ? 'training ' : ''}data did not identify subjects`
}

function shaping(run: ScoredRun): string {
  const { data } = run
  const names = data.channelNames ?? []
  const rate = data.rate === undefined ? '' : ` at ${data.rate} Hz`
  const named = names.length > 0 && names.length <= MOST_CHANNELS_NAMED ? ` (${listOf(names)})` : ''
  const [units, ...others] = new Set(data.conventions?.units)
  const measured =
    units && others.length === 0 && !named.includes(units) ? `, in ${units.replace(/^u(?=[A-Z])/, 'µ')}` : ''
  const shape = describeShape(data).replace(/ channels?/, (channels) => channels + named)
  return `each ${sampleNoun(run)} had ${shape}${rate}${measured}`
}

function relabelling({ settings: { data } }: ScoredRun): string | undefined {
  const sources = new Map<string, string[]>()
  for (const [from, to] of Object.entries(data.labelMap ?? {})) {
    sources.set(String(to), [...(sources.get(String(to)) ?? []), `“${from}”`])
  }
  const pooled = [...sources].flatMap(([to, from]) => (from.length > 1 ? `${listOf(from)} as “${to}”` : []))
  return pooled.length > 0 ? `before training, labels were pooled: ${pooled.join('; ')}` : undefined
}

export const DATA_CLAUSES = [
  ofScored((run) => comprising(run, 'data')),
  ofScored((run) => comprising(run, 'test')),
  ofScored(identifying),
  ofScored(shaping),
  ofScored(relabelling),
  ...EXCLUSION_CLAUSES,
]

function windowWords({ window = 0, stride = window, offset }: ScoredRun['settings']['data']): string {
  const spacing = `windows of ${window} s, one ${stride === window ? 'after the other' : `every ${stride} s`} within each labelled stretch or one at each event`
  return offset
    ? `${spacing}, starting ${Math.abs(offset)} s ${offset > 0 ? 'after' : 'before'} each annotation's onset`
    : spacing
}

function cutting(run: ScoredRun): string | undefined {
  if (run.settings.data.window === undefined) return undefined
  const steps = [
    `resampled to ${run.data.rate} Hz where necessary`,
    run.kind === 'trained' && filterWords(run.settings),
    `cut into ${windowWords(run.settings.data)}`,
  ]
  return `the continuous recordings were ${listOf(steps)}`
}

function matchingRates({ data: { conventions } }: ScoredRun): string | undefined {
  if (!conventions?.band) return undefined
  const noise = conventions.band.foldsNoise
    ? ', and synthetic white noise was added to the faster ones up to the level of the slowest'
    : ''
  return `as their sampling rates differed, all recordings were low-pass filtered at ${highestOf(conventions.band)} Hz${noise}`
}

function matchingSound({ data: { conventions } }: ScoredRun): string | undefined {
  const coarsest = conventions?.sound?.coarsest
  return coarsest === undefined
    ? undefined
    : `as their bit depths differed, all recordings were rounded to ${describeCoding(coarsest)}`
}

function matchingLengths({ data: { lengthRule, length, conventions } }: ScoredRun): string | undefined {
  if (conventions?.sound && (lengthRule === 'pad' || lengthRule === 'cut')) {
    return `clips were brought to ${plural(length, 'point')}, by padding with silence or cutting their end`
  }
  const done = {
    pad: 'padded with their last values',
    resample: 'stretched linearly',
    cut: 'cut or padded',
    refuse: '',
  }
  return lengthRule && `samples were ${done[lengthRule]} to ${plural(length, 'point')}`
}

const matchingPictures = ({ data: { conventions } }: ScoredRun): string | undefined =>
  conventions?.pictures && pictureMethod(conventions.pictures)

export const READING_CLAUSES = [matchingPictures, matchingSound, matchingRates, cutting, matchingLengths].map(ofScored)
