// What the arrays beside a continuous matrix say of its points: labels, events, subjects and sessions.
import { median } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { formatCount, quote } from '#shared/format'
import { LIMITS } from '#shared/limits'
import { isMissingName } from '../../names'
import type { Annotation } from '../../recordings/recording'
import { meaningOf, namesTrigger } from '../../roles/words'
import type { Source } from '../reader'
import { isCodeOf, subjectsIn } from './beside'
import { eventListsOf, type EventLists } from './choosing/continuous'
import { chooseLabels, findList } from './choosing/labels'
import { shortNameOf } from './choosing/names'
import { isFieldTrip, type Scope } from './choosing/scope'
import { isList, runsIn, type Run } from './lists'
import type { Node } from './tree/node'
import { countOf, textIn, textsIn } from './tree/values'

/** Codes that last fewer points than this are triggers, between which 0 means nothing. */
const SHORTEST_STATE = 8
const MOST_SECTIONS = 10_000

interface Timing {
  points: number
  /** Of the first point, in seconds. */
  start: number
  rate: number
}

export interface Marks {
  /** Runs of points of one subject and session. */
  sections: { first: number; end: number; group?: string; session?: string }[]
  annotations: Annotation[] | undefined
}

const labelOf = (text: string): string | null => (isMissingName(text) ? null : text)

function runsOf(node: Node, most: number): Run[] {
  const runs: Run[] = []
  for (const run of runsIn(node)) {
    if (runs.push(run) > most) throw new InputError(`${node.place}: it may change up to ${formatCount(most)} times.`)
  }
  return runs
}

function fromPoints(node: Node, { points, start, rate }: Timing): Annotation[] {
  const runs = runsOf(node, LIMITS.annotations)
  const spans = runs.map(({ first, value }, place) => ({
    first,
    value,
    count: (runs.at(place + 1)?.first ?? points) - first,
  }))
  const coded = spans.filter(({ value }) => value !== '0')
  const areTriggers =
    median(coded.map(({ count }) => count)) < SHORTEST_STATE && 2 * coded.length <= spans.length + 1 && spans.length > 2
  return (areTriggers ? coded : spans).map(({ first, value, count }) => ({
    onset: start + first / rate,
    duration: areTriggers ? 0 : count / rate,
    label: labelOf(value),
  }))
}

function fromEvents({ positions, labels }: EventLists, scope: Scope, { start, rate }: Timing): Annotation[] {
  const names = textsIn(labels)
  // MATLAB counts from 1, and FieldTrip from the start of the recording that the trial was cut from.
  const first = Number(positions.isFortran && !scope.isNumpy)
  const origin = isFieldTrip(scope) ? 0 : start
  return textsIn(positions).flatMap((text, event) => {
    const onset = origin + (parseFloat(text) - first) / rate
    // EEGLAB marks where a stretch was cut out.
    const isBad = names[event] === 'boundary'
    return Number.isFinite(onset) ? { onset, duration: 0, label: labelOf(names[event]), ...(isBad && { isBad }) } : []
  })
}

function annotationsIn(scope: Scope, timing: Timing, source: Source, notes: Set<string>): Annotation[] | undefined {
  const isOfPoints = (node: Node): boolean => isList(node) && countOf(node) === timing.points
  const asked = typeof source.label === 'string' ? findList(scope, source.label) : undefined
  const events = eventListsOf(scope, asked)
  if (events && !isOfPoints(events.labels)) {
    notes.add(
      `Events are at the points in ${quote(events.positions.name)}, with the labels in ${quote(events.labels.name)}.`,
    )
    return fromEvents(events, scope, timing)
  }
  const lists = { ...scope, others: scope.others.filter((node) => isOfPoints(node) || countOf(node) === 1) }
  // data.label may name a column of the annotations instead, unless this file has labels of its own.
  const usual = chooseLabels(lists, {}, { isNeeded: false })
  const labels =
    asked ??
    (usual.length > 0 ? chooseLabels(lists, source, { isNeeded: false }).at(0) : undefined) ??
    lists.others.find((node) => isOfPoints(node) && namesTrigger(shortNameOf(node)))
  if (!labels || countOf(labels) === 0) return undefined
  if (!isOfPoints(labels) && countOf(labels) > 1) {
    throw new InputError(
      `${labels.place}: it should list a label for each of the ${formatCount(timing.points)} points.`,
    )
  }
  notes.add(`Labels are in ${quote(labels.name)}.`)
  return fromPoints(labels, timing)
}

export function marksOf(scope: Scope, timing: Timing, source: Source, notes: Set<string>): Marks {
  const { points } = timing
  function runsFor(meaning: 'subject' | 'session', asked?: Node): Run[] {
    const isListed = (node: Node): boolean =>
      meaningOf(shortNameOf(node)) === meaning && isList(node) && countOf(node) === points
    const node = asked ?? scope.others.find((own) => isListed(own) || isCodeOf(meaning, own))
    if (!node || (countOf(node) !== points && textIn(node) === undefined)) return []
    return runsOf(node, MOST_SECTIONS)
  }
  const groups = runsFor('subject', subjectsIn(scope, source))
  const sessions = runsFor('session')
  const firsts = [...new Set([0, ...[...groups, ...sessions].map(({ first }) => first)])].sort((a, b) => a - b)
  const valueAt = (runs: Run[], point: number): string | undefined =>
    runs.findLast(({ first }) => first <= point)?.value
  return {
    sections: firsts.map((first, place) => ({
      first,
      end: firsts.at(place + 1) ?? points,
      group: valueAt(groups, first),
      session: valueAt(sessions, first),
    })),
    annotations: annotationsIn(scope, timing, source, notes),
  }
}
