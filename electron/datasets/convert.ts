// Reads a dataset once, checks it, and writes it as a cache.
import { mkdtempSync } from 'node:fs'
import { join } from 'node:path'
import { InputError } from '#shared/errors'
import type { DataSource } from '#shared/experiment/schema'
import { LIMITS } from '#shared/limits'
import { axesOf, type DatasetInfo, type Warning } from '#shared/samples/dataset'
import { FIXED_BY_FORMAT } from '#shared/samples/roles'
import { removeTemporary } from '../files/disk'
import { reportProgress } from '../process/progress'
import { shortHash, writeIndex } from './cache'
import { Digests } from './digests'
import { locateDataset, type Located } from './formats'
import {
  FILE_FOR_EACH_SAMPLE,
  noFindings,
  Reread,
  type FilteredSource,
  type Findings,
  type RawSample,
  type Source,
} from './formats/reader'
import { GatheredLabels } from './labels/gather'
import { describeLabels, labelKindOf, labelsAsEvidence } from './labels/kind'
import { equalLabels, settleLabels } from './labels/settle'
import { spreadRows } from './labels/targets'
import { canonicalName, isMissingName, nameAt, NameColumn } from './names'
import { OriginTable } from './origins'
import { findProblems } from './problems'
import { refuseUnusedRoles } from './roles/table'
import { cleaned } from './signals/cleaning'
import { atOneRate, withoutStillChannels } from './signals/harmonize'
import { writeSignals } from './signals/write'
import { settleSubjects } from './subjects'

export interface ConvertRequest {
  source: FilteredSource
  /** An empty folder for the cache. */
  folder: string
}

function checkGroup(raw: string, place: string): string {
  if (raw.length > LIMITS.labelLength) {
    throw new InputError(`${place}: a group may be up to ${LIMITS.labelLength} characters.`)
  }
  const name = canonicalName(raw)
  if (isMissingName(name)) throw new InputError(`${place}: the group is missing.`)
  return name
}

/** Gives `convert` the source with its path settled, and a scratch folder inside `folder`. */
export function withReader<Value>(
  asked: Omit<Source, 'scratch'>,
  folder: string,
  convert: (source: Source, samples: Iterable<RawSample>, findings: Findings) => Value,
  located = locateDataset({ ...asked, unlabelled: asked.unlabelled || asked.forModel !== undefined }),
): Value {
  const { read } = located
  if (!read) {
    throw new InputError(`${located.path} holds ${located.format.name}, and this model takes signals or images.`)
  }
  const scratch = mkdtempSync(join(folder, 'scratch-'))
  let source: Source = { ...asked, path: located.path, scratch, band: asked.like?.band }
  try {
    // Each reading again settles one more thing, so clean data is read once.
    for (;;) {
      const findings: Findings = { ...noFindings(), rate: source.rate }
      const alike = atOneRate(withoutStillChannels(read(source, findings), source, findings), source, findings)
      try {
        return convert(source, cleaned(alike, source, findings), findings)
      } catch (error) {
        if (!(error instanceof Reread)) throw error
        source = { ...source, ...error.changes }
      }
    }
  } finally {
    removeTemporary(scratch)
  }
}

export const convertSignals = (
  source: FilteredSource,
  folder: string,
  located: Located,
): Omit<DatasetInfo, 'name' | 'source' | 'testSibling'> =>
  withReader(
    source,
    folder,
    (_, samples, findings) => ({ format: located.format.name, ...writeDataset(source, samples, findings, folder) }),
    located,
  )

/** Call after reading: only the readers that choose channels name their own format. */
function idleOptions(source: DataSource, { format, pictures }: Findings): Warning[] {
  const idle = (['pick', 'stride', 'offset'] as const).filter(
    (key) => source[key] !== undefined && (key === 'pick' ? format : source.window) === undefined,
  )
  const warnings = idle.map((key) => ({
    code: `idle-${key}`,
    message: `data.${key} has no effect ${key === 'pick' ? 'on this format, so every channel is read' : 'without data.window'}.`,
  }))
  if (source.imageSize === undefined || pictures) return warnings
  return [
    ...warnings,
    { code: 'idle-imageSize', message: 'data.imageSize has no effect, since these are no pictures.' },
  ]
}

function writeDataset(
  source: FilteredSource,
  raw: Iterable<RawSample>,
  findings: Findings,
  folder: string,
): Omit<DatasetInfo, 'name' | 'source' | 'testSibling' | 'format'> {
  const { path } = source
  const gatheredLabels = new GatheredLabels(source, findings)
  const groups = new NameColumn()
  const digests = new Digests()
  const origins = new OriginTable()
  const hashes: number[] = []
  const flat: number[] = []

  const shape = writeSignals(path, raw, folder, (sample, digest, isFlat) => {
    // Readers of many files say how far they are.
    if (!sample.origin) reportProgress('Reading the dataset')
    if (isFlat) flat.push(hashes.length)
    gatheredLabels.push(sample)
    if (sample.group !== null) groups.push(checkGroup(sample.group, sample.place), sample.group)
    digests.push(digest)
    origins.push(sample)
    hashes.push(shortHash(digest))
  })

  refuseUnusedRoles(source, findings.roles)
  reportProgress('Looking for related samples')

  const labels = settleLabels(gatheredLabels, source, findings)
  const { classes, targets, whyNoClasses } = labels
  const { roles, units, band, pictures, sound, subjectPart: inPaths, labelNames, labelDoubt, ...found } = findings
  const gathered = {
    folder,
    groups,
    origins,
    hashes: Float64Array.from(hashes),
    ...labelsAsEvidence(labels, findings),
    areGroupsFiles: found.areGroupsFiles,
  }
  const subjects = settleSubjects(source, gathered, found.format !== FILE_FOR_EACH_SAMPLE)
  const index = { labels: classes.codes, groups: subjects.groups?.codes ?? null, hashes: gathered.hashes }
  const labelKind = labelKindOf(labels, findings, index.groups)
  if (labelKind === 'measurements' && labelDoubt) throw new InputError(labelDoubt)
  // Where the labels can be classes, the targets follow from those.
  const stored = whyNoClasses ? targets : undefined
  const { codes } = labels.distinct
  writeIndex(folder, { ...index, targets: stored && spreadRows(stored.rows, codes, stored.columns.length) })
  const fingerprint = digests.hashWith((sample) => [
    stored ? stored.rows[codes[sample]] : nameAt(classes, sample),
    subjects.groups && nameAt(subjects.groups, sample),
  ])
  const contents = {
    fingerprint: fingerprint.update(JSON.stringify([shape.samples, ...axesOf(shape)])).digest('hex'),
    ...shape,
    classes: classes.tallies,
    labelKind,
    ...(targets && { targets: targets.columns }),
    ...(whyNoClasses && { whyNoClasses }),
    groups: subjects.groups?.tallies ?? [],
  }
  // The spelling of a measurement does not matter.
  const mergedLabels = labelKind === 'classes' ? gatheredLabels.names.merged.values() : []
  const warnings = [
    ...findings.warnings,
    ...labels.warnings,
    ...idleOptions(source, findings),
    ...findProblems(contents, { ...index, labels: equalLabels(labels) }, flat, [
      ...mergedLabels,
      ...groups.merged.values(),
    ]),
  ]
  const hasSignal = roles.some(({ role }) => role === 'signal')
  const subjectPart = inPaths ?? subjects.subjectPart
  const conventions = {
    roles: hasSignal ? roles : [...roles, { name: 'values', role: 'signal', why: FIXED_BY_FORMAT } as const],
    ...(units?.some(Boolean) && { units }),
    ...(band && { band }),
    ...(pictures && { pictures }),
    ...(sound && { sound }),
    ...(subjectPart && { subjectPart }),
    ...(targets?.setSeparators && { setSeparators: targets.setSeparators }),
  }
  const notes = [...found.notes, ...labels.notes, ...describeLabels(labels, labelKind), ...subjects.notes]
  const { attributes } = subjects
  return { ...found, ...contents, conventions, ...(attributes && { attributes }), notes, warnings }
}
