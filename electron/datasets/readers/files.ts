// A dataset of files, each one sample or one recording.
import { basename } from 'node:path'
import { InputError } from '#shared/errors'
import { listSome, plural, quote } from '#shared/format'
import { openNpy } from '../../files/npy'
import { isEdf, readAnnotationFile } from '../recordings/annotations'
import { openEdf } from '../recordings/edf'
import { readPointTable, type Run } from '../recordings/point-table'
import type { Recording } from '../recordings/recording'
import { openTableRecording } from '../recordings/table'
import { Cutter } from '../recordings/windows'
import { readArrays } from './arrays'
import { pickChannels } from './channels'
import { listEntries, type Entry } from './entries'
import { simplify } from './header'
import { FROM_FOLDER } from './point-columns'
import {
  hasExtension,
  joinRows,
  mayLackLabels,
  NO_LABELS_ADVICE,
  type Findings,
  type RawSample,
  type Reader,
  type Source,
} from './reader'
import { subjectFinder } from './subjects'

const SUBJECT_OVERRULES = 'The manifest or data.subject overrules the groups in the files.'

const sameNames = (a: readonly string[], b: readonly string[]): boolean =>
  a.map(simplify).join() === b.map(simplify).join()

const foldUnit = (unit: string): string => unit.toLowerCase().replace('µ', 'u')

/** The first file settles the channels, and later ones must have the same, in any order. */
function channelsOf(path: string, names: string[], { pick }: Source, findings: Findings): number[] {
  const { channelNames } = findings
  // EMG+ and EMG- simplify to the same.
  const isShuffled = channelNames?.some((name, index) => name !== names[index] && names.includes(name))
  if (!channelNames || (sameNames(names, channelNames) && !isShuffled)) {
    findings.channelNames ??= names
    return [...names.keys()]
  }
  if (names.length > channelNames.length && !pick) {
    throw new InputError(
      `${path} has ${plural(names.length, 'channel')}, and the first file ${channelNames.length}. Choose some with data.pick.`,
    )
  }
  return pickChannels(names, channelNames, path)
}

function onlyValue(runs: readonly Run[] | undefined, what: string, path: string): string | null {
  if (!runs || runs.length === 1) return runs ? (runs[0].value ?? '') : null
  throw new InputError(
    `${path}: the ${what} changes from ${runs
      .slice(0, 2)
      .map(({ value }) => quote(value ?? ''))
      .join(' to ')} at point ${runs[1].first + 1}, but the file is one sample. For a recording, set data.window.`,
  )
}

/** A table's own label and subject count where the entry has none. */
function readSample(entry: Entry, source: Source, findings: Findings, notes: Set<string>): RawSample {
  const { path, subject = null } = entry
  const label = entry.label ?? entry.folder ?? null
  if (hasExtension(path, '.npy')) {
    function signals(): ReturnType<typeof openNpy> {
      const file = openNpy(path)
      return { ...file, shape: [1, ...file.shape] }
    }
    const [sample] = readArrays({ signals }, path, findings)
    if (!source.pick) return { ...sample, label, group: subject, place: path }
    const length = sample.values.length / sample.channels
    const picked = pickChannels(
      Array.from({ length: sample.channels }, (_, index) => String(index + 1)),
      source.pick,
      path,
    )
    return {
      ...sample,
      label,
      group: subject,
      ...joinRows(
        picked.map((row) => sample.values.subarray(row * length, (row + 1) * length)),
        path,
      ),
    }
  }
  const { names, isNamed, columns, labels, groups, ...table } = readPointTable(path, source, true)
  for (const note of table.notes) notes.add(note)
  if (labels && label !== null) notes.add('The folder or the manifest overrules the labels in the files.')
  if (groups && subject !== null) notes.add(SUBJECT_OVERRULES)
  return {
    ...joinRows(isNamed ? channelsOf(path, names, source, findings).map((index) => columns[index]) : columns, path),
    label: label ?? onlyValue(labels, 'label', path),
    group: subject ?? onlyValue(groups, 'subject', path),
  }
}

function openRecording(path: string, source: Source): Recording & { picked: number[] } {
  if (hasExtension(path, '.npy')) throw new InputError(`${path}: data.window is for recordings, in EDF or in a table.`)
  const recording = isEdf(path) ? openEdf(path) : openTableRecording(path, source)
  const names = recording.channels.map(({ name }) => name)
  if (names.length === 0) {
    throw new InputError(
      `${path} has annotations and no signals. Choose its recording, and give this as data.annotations.`,
    )
  }
  return { ...recording, picked: pickChannels(names, isEdf(path) ? source.pick : undefined, path) }
}

function refuseWithoutWindow(path: string, source: Source): never {
  const { channels, annotations } = openRecording(path, source)
  const labels = [...new Set(annotations.map(({ label }) => quote(label ?? '')))]
  throw new InputError(
    `${path} is a continuous recording. Set data.window to the seconds that a sample should have. Its channels are ${listSome(
      channels.map(({ name, rate }) => `${name} (${rate} Hz)`),
      12,
    )}${labels.length > 0 ? `, and its annotations ${listSome(labels, 12)}` : ''}.`,
  )
}

/** In train/walk and test/walk, or anna/walk and ben/walk, the first folder is not the class. */
function checkFolders(entries: readonly Entry[], { warnings }: Findings): void {
  const parents = new Map<string, string>()
  for (const { name, subject } of entries) {
    const [folder, inner, ...rest] = name.split('/')
    if (rest.length === 0 || (subject !== undefined && inner.includes(subject))) continue
    const other = parents.get(inner) ?? folder
    parents.set(inner, other)
    if (other === folder) continue
    const message = `The labels are the first folders, such as ${quote(other)} and ${quote(folder)}, and both hold a folder ${quote(inner)}. If that is the class, list the files in a manifest.`
    warnings.push({ code: 'nested-folders', message })
    return
  }
}

/** EDF and .npy files have no columns, so an option that names one would do nothing. */
function refuseIdleColumns(entries: readonly Entry[], source: Source, place: string): void {
  const isTable = (path?: string): boolean => path !== undefined && !isEdf(path) && !hasExtension(path, '.npy')
  if (source.forModel || entries.some(({ path }) => isTable(path))) return
  const hasLabels = source.label === FROM_FOLDER || entries.some(({ annotations }) => isTable(annotations))
  const key = (['label', 'group'] as const).find(
    (one) => source[one] !== undefined && !source.inManifest?.includes(one) && !(one === 'label' && hasLabels),
  )
  if (key) {
    throw new InputError(`${place}: there is no column named ${quote(String(source[key]))} (data.${key}).`)
  }
}

function* readRecordings(
  entries: readonly Entry[],
  source: Source & { window: number },
  findings: Findings,
): Generator<RawSample> {
  const [notes, ways, units] = [new Set<string>(), new Set<string>(), new Map<number, string>()]
  let otherUnit: string | undefined
  let [cutter, labelledBy, hasSubjects]: [Cutter | undefined, string | undefined, boolean] = [
    undefined,
    undefined,
    true,
  ]
  for (const entry of entries) {
    const { path, name, subject } = entry
    const { picked, ...recording } = openRecording(path, source)
    const channels = channelsOf(
      path,
      picked.map((index) => recording.channels[index].name),
      source,
      findings,
    ).map((index) => picked[index])
    cutter ??= new Cutter(
      source,
      source.rate ?? channels.reduce((most, index) => Math.max(most, recording.channels[index].rate), 0),
    )
    for (const note of recording.notes) notes.add(note)
    channels.forEach((index, row) => {
      const { name: channel, unit = '' } = recording.channels[index]
      const first = units.get(row) || unit
      units.set(row, first)
      if (unit && foldUnit(unit) !== foldUnit(first)) {
        otherUnit ??= `${channel} is in ${unit} in ${name}, and in ${first} before it`
      }
    })
    if (subject !== undefined && recording.stretches.some(({ group }) => group !== undefined)) {
      notes.add(SUBJECT_OVERRULES)
      recording.stretches = recording.stretches.map((stretch) => ({ ...stretch, group: subject }))
    }

    // A table's data.label names one of its own columns.
    const annotations = entry.annotations
      ? readAnnotationFile(entry.annotations, recording.startsAt, isEdf(path) ? source : {})
      : recording.annotations
    if (entry.annotations) {
      notes.add(
        `Annotations come from ${entries.length > 1 ? 'a file for each recording' : basename(entry.annotations)}.`,
      )
    }
    const isAnnotated = annotations.length > 0 || recording.stretches.some((stretch) => stretch.annotations)
    const label = entry.label ?? (isAnnotated && source.label !== FROM_FOLDER ? undefined : entry.folder)
    const by =
      entry.label !== undefined
        ? 'the manifest'
        : label !== undefined
          ? 'its folder'
          : isAnnotated
            ? 'its annotations'
            : undefined
    if (by === undefined && !mayLackLabels(source)) {
      throw new InputError(
        `${path} has no annotations or labels. Give them in data.annotations or a manifest. ${NO_LABELS_ADVICE}`,
      )
    }
    if (by !== undefined && by !== (labelledBy ??= by) && [by, labelledBy].includes('its folder')) {
      throw new InputError(
        `${path} is labelled by ${by}, but the first recording by ${labelledBy}. Set data.label to ${FROM_FOLDER} to go by folders, or give each its annotations.`,
      )
    }
    if (by !== undefined) ways.add(by)
    hasSubjects &&= subject !== undefined || recording.stretches.every(({ group }) => group)
    yield* cutter.cut({
      path,
      name,
      recording,
      channels,
      annotations: by === 'its annotations' ? annotations : null,
      label: label ?? null,
      group: subject ?? name,
    })
  }
  findings.rate = cutter?.rate
  findings.notes.push(...notes, ...(labelledBy ? [`Each recording is labelled by ${[...ways].join(' or ')}.`] : []))
  if (labelledBy === 'its folder') checkFolders(entries, findings)
  if (otherUnit) {
    findings.warnings.push({ code: 'units-differ', message: `The units differ, and are not converted: ${otherUnit}.` })
  }
  cutter?.report(findings)
  if (!hasSubjects && !source.forModel) {
    const message =
      'Subjects unknown: each file is a group. If one person has several recordings, the score will be too good; name the subjects in a manifest, or with data.subject.'
    findings.warnings.push({ code: 'subjects-unknown', message })
  }
}

export const filesReader: Reader = {
  format: 'files',
  filesOf(path, source) {
    const { entries = [], manifest } = listEntries(path, source) ?? {}
    return [manifest, ...entries.flatMap((entry) => [entry.path, entry.annotations])].filter(
      (file) => file !== undefined,
    )
  },
  *read(asked, findings) {
    const {
      entries: listed = [],
      manifest,
      others = [],
      unread = [],
      inManifest,
    } = listEntries(asked.path, { ...asked, unlabelled: mayLackLabels(asked) }) ?? {}
    const source = { ...asked, inManifest }
    refuseIdleColumns(listed, source, manifest ?? source.path)
    const subjectIn = source.subject === undefined ? undefined : subjectFinder(source.subject)
    const entries = listed.map((entry) => ({ ...entry, subject: entry.subject ?? subjectIn?.(entry.name) }))
    if (entries.length > 1) {
      findings.notes.push(
        `${plural(entries.length, 'file')}${manifest ? `, as ${basename(manifest)} lists them` : ''}.`,
      )
    }
    if (unread.length > 0 && entries.some(({ subject }) => subject === undefined)) {
      const message = `The manifest's column ${listSome(unread)} is not read. If it names the subject, give it as data.group.`
      findings.warnings.push({ code: 'possible-group', message })
    } else if (unread.length > 0) findings.notes.push(`Not read: the manifest's column ${listSome(unread)}.`)
    if (subjectIn && entries.length > 1 && new Set(entries.map(({ subject }) => subject)).size === entries.length) {
      findings.notes.push(
        `Each file has a subject of its own: ${listSome(
          entries.map(({ subject }) => quote(subject ?? '')),
          3,
        )}.`,
      )
    }
    if (others.length > 0) findings.warnings.push({ code: 'unread-files', message: `Not read: ${listSome(others)}.` })
    const { window } = source
    findings.format = window === undefined ? 'a file for each sample' : 'recordings'
    if (window !== undefined) {
      yield* readRecordings(entries, { ...source, window }, findings)
      return
    }

    if (!manifest) checkFolders(entries, findings)
    const notes = new Set<string>()
    let hasGroups: boolean | undefined
    for (const entry of entries) {
      if (isEdf(entry.path) || entry.annotations) refuseWithoutWindow(entry.path, source)
      const sample = readSample(entry, source, findings, notes)
      if ((hasGroups ??= sample.group !== null) !== (sample.group !== null) && !source.forModel) {
        throw new InputError(
          `${entry.path} has ${hasGroups ? 'no' : 'a'} column for the subject, unlike ${entries[0].name}. Name the subjects in a manifest, or with data.subject.`,
        )
      }
      yield { ...sample, origin: [entry.name] }
    }
    findings.notes.push(...notes)
  },
}
