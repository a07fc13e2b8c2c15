// A floor for the words under the form's fields. It cannot tell good help, but it catches a fragment or our own jargon.
import { expect, test } from 'vitest'
import { SETTINGS } from '#shared/experiment/settings'
import { SWEEP_SETTINGS } from '#shared/sweep/options'

const ALL = [...SETTINGS, ...SWEEP_SETTINGS]
/** About five lines under a field. */
const LONGEST = 165
/** Words of the source code that the window does not explain. */
const JARGON = /\b(trainers?|towers?|traced|inner split|training part|settled|lanes?|members?|ops?|sd)\b/i
/** These lean on the label, or on the text above. */
const FRAGMENT = /^(Of|For|In|With|Or|The same|Those|How many there)\b/

const sentencesOf = (text) => text.replaceAll(/`[^`]*`/g, 'Code').split(/(?<=\.) (?=[A-Z])/)
const keysWhere = (isFaulty) => ALL.filter(isFaulty).map(({ key }) => key)
const isReadable = (text) =>
  /^[A-Z].*\.$/.test(text) &&
  text.split(' ').length >= 4 &&
  text.length <= LONGEST &&
  sentencesOf(text).length <= 2 &&
  !JARGON.test(text) &&
  !FRAGMENT.test(text)

test('each setting has two sentences: what it does, and when or how to set it', () => {
  expect(keysWhere(({ description }) => sentencesOf(description).length !== 2)).toEqual([])
  expect(keysWhere(({ description }) => description.split(' ').length < 12)).toEqual([])
})

test('each description is short, stands alone and has no jargon', () => {
  expect(ALL.map(({ description }) => description).filter((text) => !isReadable(text))).toEqual([])
})

test('so is each choice, and no two of a setting are explained alike', () => {
  const meaningsOf = ({ choices = {} }) => Object.values(choices)
  expect(ALL.flatMap(meaningsOf).filter((text) => !isReadable(text))).toEqual([])
  expect(keysWhere((setting) => new Set(meaningsOf(setting)).size < meaningsOf(setting).length)).toEqual([])
})

test('a label is short, and its own within its section', () => {
  expect(keysWhere(({ title }) => !/^[A-Z].{1,29}$/.test(title) || JARGON.test(title))).toEqual([])
  const labels = ALL.map(({ key, title }) => `${key.split('.')[0]}: ${title}`)
  expect(labels.filter((label, index) => labels.indexOf(label) !== index)).toEqual([])
})
