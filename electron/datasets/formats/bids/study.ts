// Gives the recordings of a BIDS study what its sidecars say of them.
import { listSome, plural, quote } from '#shared/format'
import type { Cell } from '../../attributes/cell'
import { InputError } from '#shared/errors'
import { joinCells } from '../../labels/cells'
import { SET_IN_ROLES } from '../../roles/table'
import { plainName } from '../../roles/words'
import type { Entry } from '../files/entry'
import type { Findings, Source } from '../reader'
import { StudyChannels } from './channels'
import { factsOf, valuesIn, type Fact } from './facts'
import { chooseLabels } from './labels'
import type { Sidecars } from './sidecars'
import { StudyFiles } from './tables'

export interface Study {
  entries: Entry[]
  /** data.label is not to be looked for in the recordings or their events. */
  hasLabels: boolean
  /** Call once the recordings have been read. */
  notes(): string[]
}

/** What a score is worth splitting by, among the fields of a recording's description. */
const DESCRIBING = { InstitutionName: 'institution', Manufacturer: 'manufacturer', ManufacturersModelName: 'recorder' }

function describedCells({ descriptions }: Sidecars, files: StudyFiles): Cell[] {
  const fields = descriptions.map(files.description).reduce((all, own) => ({ ...all, ...own }), {})
  return Object.entries(DESCRIBING).flatMap(([field, name]) => {
    const text = fields[field]
    return typeof text === 'string' && text !== 'n/a' ? { name, text } : []
  })
}

function overview(entries: readonly Entry[], labels: readonly Fact[]): string {
  const all = (entity: string): string[] => [
    ...new Set(entries.flatMap(({ bids }) => bids?.name.entities.get(entity) ?? [])),
  ]
  const tasks = all('task')
  const parts = [
    plural(all('sub').length, 'subject'),
    all('ses').length > 1 && plural(all('ses').length, 'session'),
    tasks.length > 0 && `the ${tasks.length > 1 ? 'tasks' : 'task'} ${listSome(tasks.map(quote))}`,
  ]
  const arePooled = tasks.length > 1 && !labels.some(({ name }) => name === 'task')
  const advice = arePooled ? ` For one task, set data.files to task-${tasks[0]}.` : ''
  return `Read as BIDS: ${parts.filter(Boolean).join(', ')}.${advice}`
}

function noteLabels(facts: readonly Fact[], labels: readonly Fact[], source: Source, findings: Findings): void {
  const set = new Map(Object.entries(source.roles ?? {}).map(([name, role]) => [plainName(name), role]))
  for (const fact of facts) {
    const role = labels.includes(fact) ? 'label' : 'ignored'
    const isSet = set.get(plainName(fact.name)) === role
    const why = isSet ? SET_IN_ROLES : `It is ${fact.from}.`
    if (isSet || role === 'label') findings.roles.push({ name: fact.name, role, why })
  }
  if (labels.length > 0) findings.labelNames = labels.map(({ name }) => name)
  const others = facts.filter((fact) => !labels.includes(fact) && fact.isColumn && valuesIn(fact).length > 1)
  if (others.length > 0 && source.label === undefined && !source.like) {
    findings.notes.push(
      `To predict something else, set data.label to ${listSome(others.map(({ name }) => quote(name)))}.`,
    )
  }
}

function withLabels(
  entries: readonly Entry[],
  labels: readonly Fact[],
  source: Source,
  { warnings }: Findings,
): Entry[] {
  const labelledBy = labels.map(({ from }) => from).join(' and ')
  const all = entries.map((entry, place): Entry => {
    const cells = labels.flatMap(({ values }) => values[place] ?? [])
    return { ...entry, labelledBy, label: cells.length === labels.length ? joinCells(cells) : undefined }
  })
  const unlabelled = all.filter(({ label }) => label === undefined)
  if (unlabelled.length === 0 || source.forModel || source.unlabelled) return all
  if (unlabelled.length === all.length) {
    throw new InputError(`${source.path}: ${labelledBy} has no value for any recording.`)
  }
  warnings.push({
    code: 'unlabelled-recordings',
    message: `${plural(unlabelled.length, 'recording is', 'recordings are')} left out, for lack of a value in ${labelledBy}: ${listSome(
      unlabelled.map(({ name }) => name),
      3,
    )}.`,
  })
  return all.filter(({ label }) => label !== undefined)
}

/** A manifest's labels stand, and so does data that is read literally. */
export function readStudy(listed: Entry[], isManifest: boolean, source: Source, findings: Findings): Study {
  if (source.literal || !listed.every(({ bids }) => bids)) return { entries: listed, hasLabels: false, notes: () => [] }
  const files = new StudyFiles()
  const facts = isManifest ? [] : factsOf(listed, files)
  const labels = isManifest ? [] : chooseLabels(listed, facts, source, files)
  const labelled = labels.length > 0 ? withLabels(listed, labels, source, findings) : listed
  const channels = new StudyChannels(labelled, source, files)
  const ofSessions = facts.filter((fact) => fact.from.endsWith('sessions.tsv') && !labels.includes(fact))
  const places = new Map(listed.map(({ path }, place) => [path, place]))
  const entries = labelled.map((entry): Entry => {
    const { bids, path, cells = [] } = entry
    if (!bids) return entry
    const ofSession = ofSessions.map(({ name, values }) => ({ name, text: values[places.get(path) ?? -1] ?? '' }))
    return {
      ...entry,
      cells: [...cells, ...ofSession, ...describedCells(bids, files)],
      describe: (recording) => channels.describe(recording, bids),
    }
  })
  findings.notes.push(overview(entries, labels))
  noteLabels(facts, labels, source, findings)
  return { entries, hasLabels: labels.length > 0, notes: () => channels.notes }
}
