// The order in which sessions and samples were recorded, as far as the data says.
import { range, tally } from '../../arrays'
import { isDecimal } from '../../csv'
import { attributeWith, isShared, occasionsOf, type Attribute } from '../attributes'
import type { Timeline } from '../dataset'
import type { Samples } from '../splits/layout'
import { asIsoDates, orderOfTexts } from './dates'
import { bySubject, plain, subjectsIn } from './design'

/** Names whose order is not the alphabet's, the earliest first. Any other name comes where the gap is. */
const STAGES = [
  /^(ses)?(pre|before|baseline|screening|train|calib)/,
  undefined,
  /^(ses)?(post|after|test|eval)/,
  /^(ses)?(follow|retest)/,
]

function stageOf(name: string): number {
  const stage = STAGES.findIndex((words) => words?.test(plain(name)))
  return stage < 0 ? STAGES.indexOf(undefined) : stage
}

/** The places of the sessions' names, the earliest first. Where the names do not tell, it is that in which the data first has each. */
export function sessionOrder({ values, codes }: Attribute): { order: number[]; isAssumed: boolean } {
  const dates = asIsoDates(values)
  if (dates) return { order: orderOfTexts(dates), isAssumed: false }
  const stages = values.map(stageOf)
  // Natural order is that of time among "day 2" and "day 10", but not among "week 2" and "month 6", or dates that may be read two ways.
  const patterns = values.map((value) =>
    /\d[-./]\d+[-./]\d/.test(value) && !/\d{4}-\d\d-\d\d/.test(value) ? value : value.replace(/\d+/g, '#'),
  )
  const firsts = new Map([...new Set(codes)].map((code, place) => [code, place]))
  const isUntold = STAGES.map((_, stage) => new Set(patterns.filter((__, code) => stages[code] === stage)).size > 1)
  const placeOf = (code: number): number => (isUntold[stages[code]] ? (firsts.get(code) ?? 0) : code)
  const order = range(values.length).sort((a, b) => stages[a] - stages[b] || placeOf(a) - placeOf(b))
  return { order, isAssumed: isUntold.includes(true) }
}

/** In the order of time. Where each subject's have names of their own, such as dates, they are numbered for each from 1. */
export function inSessionOrder(attribute: Attribute, samples: Samples): Attribute {
  const { values } = attribute
  const { order } = sessionOrder(attribute)
  const places = new Int32Array(values.length)
  order.forEach((code, place) => (places[code] = place))
  const codes = attribute.codes.map((code) => (code < 0 ? -1 : places[code]))
  const subjects = bySubject(samples, range(codes.length))
  const attended = subjects.map((own) =>
    [...new Set(own.map((sample) => codes[sample]))].filter((code) => code >= 0).sort((a, b) => a - b),
  )
  const hasCommonNames = tally(attended.flat(), values.length).some((count) => count > subjects.length / 2)
  const areNumbered = values.every((value) => /^\D*\d\d?$/.test(value)) && isShared(attribute, subjectsIn(samples))
  if (hasCommonNames || areNumbered) return { ...attribute, values: order.map((code) => values[code]), codes }

  const ranks = new Int32Array(codes.length)
  subjects.forEach((own, subject) => {
    const rankOf = new Map(attended[subject].map((code, rank) => [code, rank]))
    for (const sample of own) ranks[sample] = rankOf.get(codes[sample]) ?? -1
  })
  const most = attended.reduce((longest, { length }) => Math.max(longest, length), 0)
  return { name: 'session', values: range(most).map((rank) => String(rank + 1)), codes: ranks }
}

/** Smaller numbers may be seconds that start again in each recording. */
const LEAST_STAMP = 1e7

/** The column of times, if it is one clock for all subjects and recordings. */
export function calendarOf({ attributes }: Samples): Attribute | undefined {
  const time = attributeWith('time', attributes)
  const [first] = time?.values ?? ['']
  return (isDecimal(first) ? Number(first) >= LEAST_STAMP : /^\d{4}-/.test(first)) ? time : undefined
}

/** Numbered runs go by their numbers, and others as the data lists them. */
function recordingOrder(samples: Samples): Int32Array | undefined {
  const recording = attributeWith('recording', samples.attributes)
  if (!recording || recording.values.length > recording.codes.length / 2) return undefined
  const subjects = subjectsIn(samples)
  const areNumbered = recording.values.every((value) => /\d$/.test(value)) && isShared(recording, subjects)
  return areNumbered ? recording.codes : occasionsOf('recording', { ...samples, groups: subjects })
}

/** For the samples of one subject. `calendar` overrules the rest, and the order of the file settles what is left. */
export function timeComparer(samples: Samples, calendar = calendarOf(samples)): (a: number, b: number) => number {
  const { attributes, relations: { stated, found } = {} } = samples
  const session = attributeWith('session', attributes)
  const pieced = found && [found.lines.map((line, sample) => (line < 0 ? sample : line)), found.starts]
  const keys = [
    calendar?.codes,
    session && inSessionOrder(session, samples).codes,
    recordingOrder(samples),
    attributeWith('time', attributes)?.codes,
    ...(stated ? [stated.starts] : (pieced ?? [])),
  ].filter((key) => key !== undefined)
  return (a, b) => {
    const key = keys.find((own) => own[a] !== own[b])
    return key ? key[a] - key[b] : a - b
  }
}

/** For samples without spans: a line for each subject, on which each sample has one step. */
export function assumedTimeline(samples: Samples): Timeline {
  const count = samples.labels.length
  const lines = subjectsIn(samples) ?? new Int32Array(count)
  const starts = new Float64Array(count)
  range(count)
    .sort(timeComparer(samples))
    .forEach((sample, place) => (starts[sample] = place))
  return { lines, starts, ends: starts.map((start) => start + 1), gap: 0 }
}
