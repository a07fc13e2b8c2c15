// Whom a design's score is for, and what the design had to assume or pass over.
import { range } from '../../arrays'
import { listSome, plural, quote, quoterFor } from '../../format'
import { attributeWith, occasionsOf, type Attribute } from '../attributes'
import type { DatasetInfo, Warning } from '../dataset'
import { episodesOf } from '../splits/blocks'
import { isPerSubject, KNOWN_SUBJECTS, sharesSubjects } from '../splits/designs'
import { timelineOf, type Samples } from '../splits/layout'
import { countOf, gatherBy } from '../splits/partition'
import { Role, type FoldSplit } from '../splits/roles'
import { columnOf } from './by-value'
import { bySubject, columnNamed, isLabelOfSubjects, subjectsIn, type Asked } from './design'
import { sessionOrder } from './order'
import { clockOf } from './time'

type Described = Pick<DatasetInfo, 'groups' | 'classes'> & { index: Samples }

const namesOf = ({ groups, index }: Described, subjects: readonly number[][]): string =>
  `${plural(subjects.length, 'subject')} (${listSome(subjects.map(([first]) => groups[index.groups?.[first] ?? 0].name))})`

function occasionOf({ by, column = 'session' }: Asked): string {
  if (by === 'session') return `another ${column}`
  return by === 'time' ? 'later data' : 'more data'
}

/** For `count` subjects on both sides. That is no leak where it is the question, unless to know a subject is to know the label. */
export function sharingWarning(split: Asked, index: Samples, count: number): Warning {
  if (!isPerSubject(split) && isLabelOfSubjects(index, range(index.labels.length))) {
    return {
      code: 'group-on-both-sides',
      message: `Most subjects have one label, and ${plural(count, 'subject')} would be both trained on and scored. A model need only recognise them, so the score will be too good. Split by group to avoid this.`,
    }
  }
  const how = isPerSubject(split) ? ', each with a model of their own' : ''
  const message = `The score is for ${occasionOf(split)} of the same ${plural(count, 'subject')}${how}. It says nothing of new subjects.`
  return { code: KNOWN_SUBJECTS, message }
}

function* unscored(folds: readonly FoldSplit[], data: Described, split: Asked): Generator<Warning> {
  const { index } = data
  if (!sharesSubjects(split) || !subjectsIn(index) || (split.by === 'time' && !split.perSubject)) return
  const subjects = bySubject(index, range(index.labels.length))
  const left = subjects.filter((own) => !folds.some(({ roles }) => own.some((sample) => roles[sample] === Role.test)))
  if (left.length === 0) return
  const lack = split.by === 'session' ? 'a session to score and another to train on' : 'enough samples of two labels'
  yield { code: 'subjects-unscored', message: `Never scored, for want of ${lack}: ${namesOf(data, left)}.` }
}

function* missingWarnings({ name, codes }: Attribute): Generator<Warning> {
  const { length } = codes.filter((code) => code < 0)
  if (length === 0) return
  yield {
    code: 'values-missing',
    message: `Neither trained on nor scored, for want of a value of ${quote(name)}: ${plural(length, 'sample')}.`,
  }
}

function* byValueWarnings(folds: readonly FoldSplit[], data: Described, split: Asked): Generator<Warning> {
  const { index } = data
  const column = columnOf(split, index)
  yield* missingWarnings(column)
  if (split.by === 'session' && split.folds === 1 && !split.holdOut) yield* sessionOrderWarnings(data, split)
  if (split.by !== 'column') return

  const { name, codes } = column
  const known = range(codes.length).filter((sample) => codes[sample] >= 0)
  const passedOver = known.filter((sample) => folds.every(({ roles }) => roles[sample] !== Role.test)).length
  if (passedOver > 0 && split.folds !== 1) {
    const message = `${plural(passedOver, 'sample')} are never scored: without their ${quote(name)}, one label would be left to train on.`
    yield { code: 'values-unscored', message }
  }
  const { groups } = index
  const isDivided = (own: readonly number[]): boolean =>
    countOf(own, codes) > 1 &&
    folds.some(
      ({ roles }) => own.some((one) => roles[one] === Role.test) && own.some((one) => roles[one] === Role.unused),
    )
  const spanning = groups && !split.allowLeaks ? gatherBy(known, groups).filter(isDivided) : []
  if (spanning.length > 0 && data.groups.length > 1) {
    yield {
      code: 'subjects-span-values',
      message: `Of ${namesOf(data, spanning)} there is more than one ${quote(name)}. Where one is scored, the rest of that subject is left out of training. To train on the same subjects, set split.by: session.`,
    }
  }
}

function* sessionOrderWarnings({ index }: Described, { column }: Asked): Generator<Warning> {
  const sessions = column === undefined ? attributeWith('session', index.attributes) : columnNamed(column, index)
  const found = sessions && sessionOrder(sessions)
  if (!found?.isAssumed) return
  const ordered = found.order.map((code) => sessions?.values[code] ?? '')
  const names = listSome(ordered.map(quoterFor(ordered)), 8)
  yield {
    code: 'session-order-assumed',
    message: `The sessions' names do not give their order, so it is taken from the data: ${names}. If that is wrong, number them.`,
  }
}

function* orderWarnings(data: Described, split: Asked): Generator<Warning> {
  const { index } = data
  const clock = clockOf(split, index)
  if (clock) {
    yield* missingWarnings(clock)
    return
  }
  yield* sessionOrderWarnings(data, split)
  const { attributes, labels } = index
  const [sessions, recordings] = (['session', 'recording'] as const).map((role) => {
    const occasions = occasionsOf(role, { attributes, groups: subjectsIn(index) })
    return occasions ? countOf(range(labels.length), occasions) : bySubject(index, range(labels.length)).length
  })
  const isTimed = timelineOf(index) !== undefined || attributeWith('time', attributes) !== undefined
  if (isTimed && recordings <= sessions) return
  const within = attributeWith('session', attributes) ? ' within each session' : ''
  const assumed = `the order of the ${isTimed ? 'recordings' : 'file'}${within}`
  yield {
    code: 'order-assumed',
    message: `The data has no dates, so ${assumed} is taken for that of time. If it is not, add a column named date, or name one in split.column.`,
  }
}

/** No split of one subject can tell such a class from whatever else was so at the time. */
function* episodeWarnings(data: Described): Generator<Warning> {
  const { index } = data
  const timeline = timelineOf(index)
  if (!timeline || index.areStrata || index.ignoresLabels) return
  const lone = bySubject(index, range(index.labels.length)).filter((own) => {
    const classes = episodesOf(own, index.labels, timeline)
    return classes.length > 1 && classes.some((episodes) => episodes.length === 1 && episodes[0].length > 1)
  })
  if (lone.length === 0) return
  yield {
    code: 'one-episode',
    message: `In ${namesOf(data, lone)} a class occurs in one stretch of time only, so the score is for other moments of that stretch. For one on new occasions, record each class twice or more.`,
  }
}

export function* designWarnings(all: readonly FoldSplit[], data: Described, split: Asked): Generator<Warning> {
  const folds = all.filter(({ repeat }) => repeat === 0)
  yield* unscored(folds, data, split)
  if (split.by === 'within-subject') yield* episodeWarnings(data)
  else if (split.by === 'time') yield* orderWarnings(data, split)
  else yield* byValueWarnings(folds, data, split)
}
