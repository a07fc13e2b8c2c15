// What labels a study's recordings: their events, or one fact about each, such as its subject's group.
import { spreadOver } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { listSome, plural, quote } from '#shared/format'
import { namesStaff } from '../../attributes/privacy'
import { columnsAsked } from '../../labels/cells'
import { withoutBad } from '../../recordings/bad'
import type { Annotation } from '../../recordings/recording'
import { plainName } from '../../roles/words'
import type { Entry } from '../files/entry'
import { haveOwnLabels } from '../files/sample-files'
import { mayLackLabels, type Source } from '../reader'
import { isEmpty } from './events'
import { valuesIn, type Fact } from './facts'
import type { StudyFiles } from './tables'

const OUTCOME =
  /^(participant|subject|patient|clinical)?(group|diagnosis|dx|label|class|condition|cohort|status|disease|pathology|outcome|casecontrol)(name|label)?$/
const RESTING = /rest|^eyes|^e[oc]$/i
const MOST_PEEKED = 12

const named = (facts: readonly Fact[], name: string | number): Fact | undefined =>
  facts.find((fact) => plainName(fact.name) === plainName(String(name)))

function eventsOf({ path, format, annotations }: Entry, source: Source): Annotation[] {
  if (annotations) return annotations.read(undefined, { unlabelled: true })
  const recording = format.openRecording?.(path, source)
  return [...(recording?.annotations ?? []), ...(recording?.stretches.flatMap((own) => own.annotations ?? []) ?? [])]
}

/** In a recording of rest, events without a duration only say when it began and ended. */
function areEventsClasses(entries: readonly Entry[], source: Source, hasOutcome: boolean): boolean {
  if (!entries[0].format.openRecording) return haveOwnLabels(entries, source)
  const listed = entries.filter(({ annotations }) => annotations)
  const peeked = listed.length > 0 ? listed : entries
  const labels = new Set<string>()
  // One file may have only one class, and the first half of the subjects the same.
  for (const place of [...spreadOver(peeked.length, Math.min(peeked.length, MOST_PEEKED)), ...listed.keys()]) {
    const isRest = hasOutcome && RESTING.test(peeked[place].bids?.name.entities.get('task') ?? '')
    for (const { label, duration } of withoutBad(eventsOf(peeked[place], source), source)) {
      if (label !== null && (duration >= 1 || !isRest) && labels.add(label).size > 1) return true
    }
  }
  return false
}

function askWhich(facts: readonly Fact[], path: string, cause: string): never {
  const options = facts.map((fact) => ({
    value: fact.name,
    detail: namesStaff(fact.name) ? plural(valuesIn(fact).length, 'name') : listSome(valuesIn(fact), 4),
  }))
  const listed = options.map(({ value, detail }) => `${quote(value)} (${detail})`)
  throw new InputError(`${path}: ${cause}. Choose the label with data.label: ${listSome(listed, 12)}.`, {
    choice: { key: 'data.label', options },
  })
}

function isColumnOfEvents(entries: readonly Entry[], name: string | number, files: StudyFiles): boolean {
  const ofTask = new Map<string | undefined, string>()
  for (const { bids } of entries) {
    if (bids?.events && !isEmpty(bids.events)) ofTask.set(bids.name.entities.get('task'), bids.events)
  }
  const header = [...ofTask.values()].flatMap((path) => files.table(path).header)
  return typeof name === 'number' || header.some((column) => plainName(column) === plainName(name))
}

/** Empty where data.label names something else, as a column of the events. */
function askedFor(entries: readonly Entry[], facts: readonly Fact[], source: Source, files: StudyFiles): Fact[] {
  const asked = columnsAsked(
    source.label,
    facts.map(({ name }) => name),
  )
  const found = asked.flatMap((name) => named(facts, name) ?? [])
  if (asked.some((name) => isColumnOfEvents(entries, name, files))) return []
  if (found.length === asked.length) return found
  const varying = facts.filter((fact) => valuesIn(fact).length > 1)
  if (source.forModel || varying.length === 0 || /^(folder|triggers)$/.test(String(source.label))) return []
  const absent = asked.find((name) => !named(facts, name))
  return askWhich(varying, source.path, `no table of the study has a column named ${quote(String(absent))}`)
}

/** Empty if the events label the recordings, or their folders. */
export function chooseLabels(
  entries: readonly Entry[],
  facts: readonly Fact[],
  source: Source,
  files: StudyFiles,
): Fact[] {
  const roles = Object.entries(source.roles ?? {})
  const set = roles.flatMap(([name, role]) => (role === 'label' && named(facts, name)) || [])
  if (set.length > 0) return set
  if (source.label !== undefined) return askedFor(entries, facts, source, files)
  if (source.like) return source.like.roles.flatMap(({ name, role }) => (role === 'label' && named(facts, name)) || [])

  const open = facts.filter((fact) => valuesIn(fact).length > 1 && !roles.some(([name]) => named([fact], name)))
  const outcomes = open.filter(({ name, isColumn }) => isColumn && OUTCOME.test(plainName(name)))
  const isInClassFolders = entries.every(({ folder }) => folder !== undefined)
  if (open.length === 0 || isInClassFolders || areEventsClasses(entries, source, outcomes.length > 0)) return []
  if (outcomes.length === 1) return outcomes
  if (mayLackLabels(source)) return []
  const task = open.find(({ name, isColumn }) => !isColumn && name === 'task')
  if (task && outcomes.length === 0) return [task]
  return askWhich(open, source.path, 'the events give no classes, and it is not evident what else should')
}
