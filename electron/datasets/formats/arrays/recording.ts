// A continuous matrix in an .npz, MAT or HDF5 file, or one in each cell, as a recording.
import { range } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { formatCount, quote } from '#shared/format'
import { LIMITS } from '#shared/limits'
import type { Recording, Stretch } from '../../recordings/recording'
import type { Source } from '../reader'
import { sizeAlong, type Axis } from './blocks'
import { chooseAxes } from './choosing/axes'
import { RATE_WORD } from './choosing/names'
import { mayNameSubject } from './choosing/numbered'
import { cellScopes, channelNamesOf, isFieldTrip, rateOf, scopeOf, timesOf, type Scope } from './choosing/scope'
import { chooseSignals, describe, type Contents } from './choosing/signals'
import { marksOf } from './marks'
import { copyChannels, type Copy, type Matrix } from './channel-copy'
import { evidenceIn, spansOf } from './stack'
import { asNumbers, countOf, readInto } from './tree/values'

const MOST_CHANNELS = 65_536
const MOST_STRETCHES = 100_000
const COMPARED_TIMES = 1000

function matrixOf(scope: Scope, source: Source): Matrix {
  const node = asNumbers(scope.signals)
  const refuse = (cause: string): never => {
    throw new InputError(`${node.place}: the shape is ${describe(node)}; ${cause}.`)
  }
  if (node.shape.length > 2) refuse('data.window is for a recording of channels and time, and this holds samples')
  const asked = source.axes ?? (isFieldTrip(scope) && channelNamesOf(scope) ? 'channels,time' : undefined)
  const usual: Axis[] = node.shape[0] > node.shape[1] ? ['time', 'channels'] : ['channels', 'time']
  const evidence = { ...evidenceIn(scope, source, 'one'), asked, model: undefined }
  const hasEvidence = asked !== undefined || evidence.channels !== undefined || node.shape.length < 2
  const axes = hasEvidence || node.shape[0] === node.shape[1] ? chooseAxes(node, evidence).axes : usual
  const channels = sizeAlong(node.shape, axes, 'channels')
  const points = sizeAlong(node.shape, axes, 'time')
  if (channels * points !== countOf(node) || countOf(node) === 0) refuse('a recording needs channels and time')
  if (points > LIMITS.recordingPoints || channels > MOST_CHANNELS) {
    refuse(
      `a recording may have up to ${formatCount(MOST_CHANNELS)} channels of ${formatCount(LIMITS.recordingPoints)} points`,
    )
  }
  const isInterleaved = channels > 1 && axes[node.isFortran ? 0 : 1] === 'channels'
  return { node, channels, points, isInterleaved }
}

/** Steps of 0.05 or more may as well be milliseconds, of a recorder at up to 20 kHz. */
const SURELY_SECONDS_HZ = 20

function rateByTimes(scope: Scope, points: number): number | undefined {
  const node = timesOf(scope)
  if (node?.kind !== 'numbers' || countOf(node) !== points || points < 2) return undefined
  const times = readInto(node, new Float64Array(Math.min(points, COMPARED_TIMES)))
  const rate = (times.length - 1) / (times[times.length - 1] - times[0])
  return rate > SURELY_SECONDS_HZ && rate < Infinity ? Number(rate.toPrecision(6)) : undefined
}

function rateFor(scope: Scope, points: number, source: Source): number {
  const rate = rateOf(scope, RATE_WORD) ?? rateOf(scope, /^frequency$/) ?? rateByTimes(scope, points) ?? source.rate
  if (rate !== undefined) return rate
  throw new InputError(
    `${scope.path}: no array is named fs or srate, and no times are plainly in seconds, so the sampling rate is unknown. Set data.rate, in Hz.`,
  )
}

function stretchesOf(
  scope: Scope,
  { points }: Matrix,
  start: number,
  rate: number,
  read: Copy,
  source: Source,
  notes: Set<string>,
): Stretch[] {
  const { sections, annotations } = marksOf(scope, { points, start, rate }, source, notes)
  const subject = scope.key !== undefined && mayNameSubject(scope.key) ? scope.key : undefined
  return sections.map(({ first, end, group, session }) => {
    const from = start + first / rate
    const to = start + end / rate
    return {
      start: from,
      seconds: (end - first) / rate,
      rate,
      group: group ?? subject,
      session,
      annotations: annotations?.filter(
        ({ onset, duration }) => onset < to && (onset >= from || onset + duration > from),
      ),
      read(channel, offset = 0, count = Infinity) {
        return read(channel, first + offset, Math.max(0, Math.min(count, end - first - offset)))
      },
    }
  })
}

export function recordingOf(contents: Contents, source: Source): Recording {
  const whole = scopeOf(contents, chooseSignals(contents, source))
  const isSeveral = whole.signals.kind === 'cells'
  if (isSeveral && countOf(whole.signals) > MOST_STRETCHES) {
    throw new InputError(`${whole.signals.place}: a recording may have up to ${formatCount(MOST_STRETCHES)} cells.`)
  }
  const scopes = isSeveral ? cellScopes(whole) : [whole]
  const matrices = scopes.map((scope) => matrixOf(scope, source))
  const [{ channels }] = matrices
  const other = matrices.find((matrix) => matrix.channels !== channels)
  if (other) throw new InputError(`${other.node.place}: it has ${other.channels} channels, and the first ${channels}.`)
  const rates = scopes.map((scope, place) => rateFor(scope, matrices[place].points, source))
  const spans = spansOf(whole, scopes.length, rates[0])
  const notes = new Set([
    `From the array ${quote(whole.signals.name)}, as a recording of ${formatCount(channels)} channels.`,
  ])
  const copies = copyChannels(matrices, source.scratch)

  let end = 0
  const stretches = scopes.flatMap((scope, place) => {
    const start = spans?.[place][0] ?? end
    end = start + matrices[place].points / rates[place]
    return stretchesOf(scope, matrices[place], start, rates[place], copies[place], source, notes)
  })
  const given = channelNamesOf(scopes[0])
  const names = given?.length === channels ? given : range(channels).map((channel) => String(channel + 1))
  const isAnnotated = stretches.some(({ annotations }) => annotations)
  return {
    channels: names.map((name) => ({ name, rate: rates[0] })),
    stretches: isAnnotated ? stretches.map((own) => ({ ...own, annotations: own.annotations ?? [] })) : stretches,
    annotations: [],
    notes: [...notes],
  }
}
