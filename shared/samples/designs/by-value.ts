// Holds out the values of a column in turn: sessions of subjects that the model knows, or sites with subjects that it does not.
import { range } from '../../arrays'
import { levelsOf, USUAL_RANGES } from '../../attributes/levels'
import { InputError } from '../../errors'
import { listSome, plural, quote, quoterFor } from '../../format'
import { randomFor } from '../../random'
import { attributeWith, type Attribute } from '../attributes'
import { sharesOf, type Samples } from '../splits/layout'
import { byGroup, countOf } from '../splits/partition'
import { bySubject, columnNamed, describeColumns, ofOtherGroups, plain, subjectsIn } from './design'
import type { Asked, DesignedFold, Designer } from './design'
import { inSessionOrder } from './order'

interface Turn {
  part: string
  isHeldOut: (sample: number) => boolean
}

/** `site A`, but `ses-2` as it is. */
const titled = (column: string, value: string): string =>
  plain(value).startsWith(plain(column).slice(0, 3)) ? value : `${column} ${value}`

const numberIn = (text: string): number => Number(/^\D*(\d+)$/.exec(text)?.[1] ?? NaN)

/** A number also finds the one value that ends in it, as 2 does `ses-02`. */
function codeOf({ name, values }: Attribute, wanted: string | number): number {
  const text = String(wanted)
  const tests = [
    (value: string): boolean => value === text,
    (value: string): boolean => plain(value).replace(/^ses/, '') === plain(text).replace(/^ses/, ''),
    (value: string): boolean => /^\d+$/.test(text) && numberIn(value) === Number(text),
  ]
  const test = tests.find((own) => values.filter(own).length === 1)
  if (test) return values.findIndex(test)
  throw new InputError(
    `split.holdOut has ${quote(text)}, but the values of ${quote(name)} are ${listSome(values.map(quoterFor(values)), 12)}.`,
  )
}

function turnsOf({ holdOut, folds }: Asked, attribute: Attribute, known: readonly number[]): Turn[] {
  const { name, values, codes, isMeasured } = attribute
  const count = countOf(known, codes)
  if (count < 2) {
    throw new InputError(`This split needs two values of ${quote(name)} or more, and the data has ${count || 'none'}.`)
  }
  if (holdOut) {
    const chosen = new Set(holdOut.map((wanted) => codeOf(attribute, wanted)))
    const named = listSome([...chosen].map((code) => values[code]))
    return [{ part: titled(name, named), isHeldOut: (sample) => chosen.has(codes[sample]) }]
  }
  if (folds !== undefined && folds > count) {
    throw new InputError(
      `split.folds is ${folds}, but ${quote(name)} has only ${plural(count, 'value')}. Leave split.folds out, to hold out each in turn.`,
    )
  }
  const usual = isMeasured ? USUAL_RANGES : count
  const { names, levelOf } = levelsOf(
    attribute,
    known.map((sample) => codes[sample]),
    folds === undefined || folds === 1 ? usual : folds,
  )
  const turns = names.map((own, level): Turn => ({
    part: titled(name, own),
    isHeldOut: (sample) => levelOf[codes[sample]] === level,
  }))
  return folds === 1 ? turns.slice(-1) : turns
}

const sidesOf = ({ part, isHeldOut }: Turn, chosen: readonly number[]): DesignedFold => ({
  part,
  train: chosen.filter((sample) => !isHeldOut(sample)),
  heldOut: chosen.filter(isHeldOut),
})

/** The column that a split by session or by column goes by. */
export function columnOf({ by, column }: Asked, samples: Samples): Attribute {
  const attribute = column === undefined ? attributeWith('session', samples.attributes) : columnNamed(column, samples)
  if (by === 'session' && attribute) return { ...inSessionOrder(attribute, samples), isMeasured: false }
  if (column !== undefined && attribute) return attribute
  const lack =
    by === 'session'
      ? 'The data names no sessions. Add a column named session, or ses-1 to the file names, or let split.column name what stands for them.'
      : 'split.by: column needs split.column, the name of the one to leave out.'
  throw new InputError(`${lack} ${describeColumns(samples)}`)
}

/** Subjects need not have had equally many. */
function lastOfEach({ name, codes }: Attribute, subjects: readonly number[][]): Turn {
  const isLast = new Uint8Array(codes.length)
  for (const own of subjects) {
    const last = own.reduce((most, sample) => Math.max(most, codes[sample]), 0)
    for (const sample of own) isLast[sample] = Number(codes[sample] === last)
  }
  return { part: `last ${name}`, isHeldOut: (sample) => isLast[sample] === 1 }
}

export const bySession: Designer = (asked, samples, usable) => {
  const attribute = columnOf(asked, samples)
  const known = usable.filter((sample) => attribute.codes[sample] >= 0)
  const subjects = bySubject(samples, known)
  if (subjects.length > 1 && subjects.every((own) => countOf(own, attribute.codes) < 2)) {
    throw new InputError(
      `No subject has two values of ${quote(asked.column ?? attribute.name)}, so none can be trained on one and scored on another. To leave each out with its subjects, set split.by: column.`,
    )
  }
  const named = turnsOf(asked, attribute, known)
  const turns = asked.folds === 1 && !asked.holdOut ? [lastOfEach(attribute, subjects)] : named

  function* parts(): Generator<DesignedFold> {
    for (const own of asked.perSubject ? subjects : []) {
      for (const turn of turns) yield { ...sidesOf(turn, own), owner: subjectsIn(samples)?.[own[0]] }
    }
    for (const turn of asked.perSubject ? [] : turns) {
      // One who has no other session would be a new subject, which is another question.
      const trained = subjects.map((own) => sidesOf(turn, own)).filter(({ train }) => train.length > 0)
      const [train, heldOut] = (['train', 'heldOut'] as const).map((side) => trained.flatMap((own) => own[side]))
      yield { part: turn.part, train, heldOut }
    }
  }
  return { folds: asked.holdOut ? 1 : (asked.folds ?? turns.length), parts }
}

/** Into which the subjects are dealt, where most have several of the values. */
const SUBJECT_PARTS = 3

export const byColumn: Designer = (asked, samples, usable) => {
  const attribute = columnOf(asked, samples)
  const known = usable.filter((sample) => attribute.codes[sample] >= 0)
  const turns = turnsOf(asked, attribute, known)
  const { labels, groups } = samples
  const subjects = groups && !asked.allowLeaks ? countOf(known, groups) : 0

  function* apart(turn: Turn, own: Int32Array): Generator<DesignedFold> {
    const { part, train, heldOut } = sidesOf(turn, known)
    const others = ofOtherGroups(own, train, heldOut)
    const count = Math.min(SUBJECT_PARTS, countOf(heldOut, own))
    if (others.length >= train.length / 2 || count < 2) {
      yield { part, train: others, heldOut }
      return
    }
    const dealt = byGroup(heldOut, { labels, groups: own }, sharesOf(count), randomFor(asked.seed, 'folds'))
    for (const place of range(count)) {
      const some = dealt[place]
      yield { part: `${part}, part ${place + 1} of ${count}`, train: ofOtherGroups(own, train, some), heldOut: some }
    }
  }
  function* parts(): Generator<DesignedFold> {
    for (const turn of turns) yield* groups && subjects > 1 ? apart(turn, groups) : [sidesOf(turn, known)]
  }
  const usual = attribute.isMeasured ? Math.min(USUAL_RANGES, countOf(known, attribute.codes)) : turns.length
  return { folds: asked.holdOut ? 1 : (asked.folds ?? usual), parts }
}
