// Opens the datasets of an experiment, so that they fit each other.
import { InputError } from '#shared/errors'
import { refuseIdleSettings, taskFor, taskOfDraft } from '#shared/experiment/applies'
import type { DataSource, Experiment } from '#shared/experiment/schema'
import { describeShape, listSome } from '#shared/format'
import type { DataRecord } from '#shared/runs/record'
import { datasetKindOf, type Conventions, type DatasetEntry, type SampleIndex } from '#shared/samples/dataset'
import { DATASET_KINDS, type DatasetKind } from '#shared/samples/kinds'
import { specOf, TASK_NAMES, usesSetting } from '#shared/tasks/index'
import { hasChecksums } from '../../datasets/checksums'
import { checkFilter } from '../../datasets/dsp/filters'
import { locateDataset } from '../../datasets/formats'
import type { FilteredSource } from '../../datasets/formats/reader'
import { readSampleIndex } from '../../datasets/labels/targets'
import { foldedName } from '../../datasets/names'
import { filterOf } from '../../datasets/signals/preprocess'
import { keepsNames } from '../../datasets/subjects'
import { PATIENT_ROLE } from '../../datasets/volumes/formats/dicom/patient'
import { absolutePath } from '../../files/disk'
import { withLibraries } from '../../files/on-demand'
import { addToList, leaveToRuns } from '../../store/tables/datasets'
import type { Workspace } from '../../store/workspace'
import type { ServiceContext } from '../context'
import { alignmentFor, alignmentWarnings, batchesIn, type Reading } from './aligning'
import { ONLY_TRAINING_FILE } from './library'

export type Part = 'data' | 'test' | 'target'
export type OpenDataset = DatasetEntry &
  Pick<DataRecord, 'unfiltered' | 'alignment'> & {
    index: SampleIndex
    /** The entry that a run on it lists: the data as it is read, before any filter. */
    listedId?: number
  }

const KIND_WORDS: Record<DatasetKind, { holds: string; lacking: string }> = {
  signals: { holds: 'signals or images', lacking: 'holds no signals or images. Choose another task.' },
  volumes: {
    holds: 'images or volumes with masks',
    lacking:
      'holds no images or volumes with masks. Put the masks in labels/ beside images/, with the same names, or choose another task.',
  },
  conversations: {
    holds: 'conversations',
    lacking: 'holds no conversations. For a table, name its columns with data.conversation and data.text.',
  },
}

function checkKind(wanted: DatasetKind, dataset: DatasetEntry): void {
  const kind = datasetKindOf(dataset)
  if (kind === wanted) return
  const { path } = dataset.source
  const suited = TASK_NAMES.filter((task) => specOf({ task }).dataset === kind)
  throw new InputError(
    suited.length === 1
      ? `${path} holds ${KIND_WORDS[kind].holds}. Set task to ${suited[0]}.`
      : `${path} ${KIND_WORDS[wanted].lacking}`,
  )
}

function isOneFileOfArrays(test: string, data: DataSource): boolean {
  if (absolutePath(test) !== absolutePath(data.path)) return false
  const { format, passedOver } = locateDataset(data)
  return format.family === 'arrays' && !passedOver
}

/** The reasons may differ. */
const gistOf = (conventions?: Conventions): string =>
  JSON.stringify({ ...conventions, roles: conventions?.roles.map(({ name, role }) => [name, role]) })

/**
 * A plan alone can do without filtering whole recordings and aligning, which are slow and change no size. A test or a
 * target set is read by the training data's conventions, `like`, unless it has the same of itself.
 */
export async function openDataset(
  { library, workspace }: ServiceContext,
  reading: Reading,
  part: Part,
  path: string,
  isOnlyPlan = false,
  like?: Conventions,
): Promise<OpenDataset> {
  const { data, preprocess } = reading
  const task = taskOfDraft(reading)
  const spec = specOf({ task })
  const needsLabels = part !== 'target' && !spec.takesUnlabelled
  const ofOtherFile = part === 'data' ? {} : { annotations: undefined }
  // Keras keeps both parts in one file. A task that takes masks has no such arrays.
  const isKerasTest =
    part === 'test' && !usesSetting({ task }, 'segment') && (await withLibraries(() => isOneFileOfArrays(path, data)))
  const ofTestArray = isKerasTest
    ? { array: (data.array ?? 'x_train').replace(/train/i, 'test'), label: undefined }
    : {}
  const hasPatients = like?.roles.some(({ name }) => name === PATIENT_ROLE.name) ?? false
  const patientsOf = hasPatients ? { ...data, ...(spec.takesUnlabelled && { unlabelled: true }) } : undefined
  const source = { ...data, path, ...ofOtherFile, ...ofTestArray, patientsOf }
  const open = (own: FilteredSource): Promise<DatasetEntry> =>
    library.open(own, isOnlyPlan).catch((error: unknown) => {
      if (!(error instanceof InputError) || needsLabels) throw error
      return library.open({ ...own, unlabelled: true }, isOnlyPlan)
    })
  const alone = await open(source).catch((error: unknown) => {
    if (!like || !(error instanceof InputError)) throw error
  })
  const imposed = alone && (!like || gistOf(alone.conventions) === gistOf(like)) ? undefined : like
  const plain = alone && !imposed ? alone : await open({ ...source, like: imposed })
  const suited = { ...reading, task: taskFor(reading, plain) }
  checkKind(specOf(suited).dataset, plain)
  // Only now is it known which settings such data has no use for.
  if (reading.task === undefined) refuseIdleSettings(suited, () => '')
  if (part === 'test' && plain.warnings.some(({ code }) => code === ONLY_TRAINING_FILE)) {
    throw new InputError(`${path}: this folder has the training data too. Give its test file as data.test.`)
  }
  const filter = data.window === undefined ? undefined : filterOf(preprocess)
  if (filter) checkFilter(filter, plain.rate ?? 0)
  const entry = filter && !isOnlyPlan ? await library.open({ ...plain.source, like: imposed, filter }) : plain
  const dataset = {
    ...entry,
    warnings: entry.warnings.filter(({ code }) => code !== ONLY_TRAINING_FILE || data.test === undefined),
    listedId: plain.id,
    unfiltered: filter && plain.fingerprint,
    index: {
      ...readSampleIndex(workspace.datasetFolder(entry.fingerprint), entry),
      relations: library.relationsOf(entry),
      attributes: library.attributesOf(entry),
    },
  }
  const alignment = alignmentFor(reading, dataset)
  if (!alignment) return dataset

  const batches = batchesIn(reading, dataset, alignment)
  const members = batches.map(({ samples }) => samples)
  const { fingerprint, warnings } = isOnlyPlan ? entry : await library.align(entry, alignment, members)
  return {
    ...dataset,
    fingerprint,
    unfiltered: plain.fingerprint,
    alignment,
    warnings: [...alignmentWarnings(reading, dataset, alignment, batches), ...warnings],
  }
}

function checkFit(data: OpenDataset, other: OpenDataset): void {
  const ours = data.source.path
  const theirs = other.source.path
  if (data.volumes?.maskChannels !== other.volumes?.maskChannels) {
    throw new InputError(`${theirs}: its masks have another number of channels than those of ${ours}.`)
  }
  if (
    DATASET_KINDS[datasetKindOf(data)].hasOneShape
      ? describeShape(other) !== describeShape(data)
      : other.channels !== data.channels
  ) {
    throw new InputError(
      `${theirs}: its samples have ${describeShape(other)}, but those of ${ours} have ${describeShape(data)}.`,
    )
  }
  if (other.columns && other.columns.set === data.columns?.set && other.columns.order !== data.columns.order) {
    throw new InputError(
      `${theirs} has the signal columns of ${ours}, but in another order. Put them in the same order.`,
    )
  }
  if (other.rate !== data.rate) {
    throw new InputError(
      `${theirs} is sampled at ${other.rate} Hz, and ${ours} at ${data.rate} Hz. Set data.rate to one of them.`,
    )
  }
  const [names, otherNames] = [data, other].map(({ channelNames = [] }) =>
    channelNames.map((name) => name.toLowerCase()),
  )
  if (names.join() !== otherNames.join() && names.toSorted().join() === otherNames.toSorted().join()) {
    throw new InputError(
      `${theirs} has the channels ${listSome(otherNames, 12)}, in another order than ${ours}. List them in data.pick.`,
    )
  }
}

/** Its classes take the training data's letter case. */
function speltLike({ classes, source }: OpenDataset, other: OpenDataset): OpenDataset {
  if (keepsNames(source)) return other
  const spellings = new Map(classes.map(({ name }) => [foldedName(name), name]))
  return {
    ...other,
    classes: other.classes.map(({ name, count }) => ({ name: spellings.get(foldedName(name)) ?? name, count })),
  }
}

/** With the training data's targets, in their order. */
export function withTargetsOf(workspace: Workspace, data: OpenDataset, test: OpenDataset): OpenDataset {
  if (!data.targets || !test.targets) return test
  const { targets } = readSampleIndex(
    workspace.datasetFolder(test.fingerprint),
    test,
    data.targets.map(({ name }) => name),
  )
  return { ...test, index: { ...test.index, targets } }
}

export interface Datasets {
  data: OpenDataset
  test: OpenDataset | null
  target: OpenDataset | null
  /** With absolute paths, and the common length if the datasets had to be given one. */
  settled: Pick<Experiment, 'data' | 'adapt'>
}

/** Call in the transaction that makes a run from them. Until then, another process could remove their copies. */
export function listDatasetsOf(workspace: Workspace, { data, test, target }: Omit<Datasets, 'settled'>): void {
  for (const { id, listedId = id, fingerprint, source } of [target, test, data].filter((own) => own !== null)) {
    if (!hasChecksums(workspace.datasetFolder(fingerprint))) {
      throw new InputError(`The workspace's copy of ${source.path} was removed meanwhile. Start again.`)
    }
    addToList(workspace.db, listedId)
    leaveToRuns(workspace.db, fingerprint)
  }
}

export async function openDatasets(
  context: ServiceContext,
  experiment: Experiment,
  isOnlyPlan: boolean,
): Promise<Datasets> {
  const { data: asked, adapt } = experiment
  const data = await openDataset(context, experiment, 'data', asked.path, isOnlyPlan)
  const withTask = { ...experiment, task: taskFor(experiment, data) }
  const open = async (part: Part, path: string | undefined): Promise<OpenDataset | null> =>
    path === undefined
      ? null
      : speltLike(data, await openDataset(context, withTask, part, path, isOnlyPlan, data.conventions))
  const test = await open('test', asked.test)
  const target = await open('target', adapt?.target)
  const all = [data, test, target].filter((dataset) => dataset !== null)
  const rates = all.flatMap(({ rate }) => rate ?? [])
  if (asked.rate === undefined && asked.window !== undefined && !asked.literal && new Set(rates).size > 1) {
    return openDatasets(context, { ...experiment, data: { ...asked, rate: Math.min(...rates) } }, isOnlyPlan)
  }
  const lengths = all.map(({ length }) => length)
  if (asked.length === undefined && new Set(lengths).size > 1 && all.some(({ lengthRule }) => lengthRule)) {
    const length = (asked.lengths === 'cut' ? Math.min : Math.max)(...lengths)
    return openDatasets(context, { ...experiment, data: { ...asked, length } }, isOnlyPlan)
  }
  for (const other of all.slice(1)) checkFit(data, other)
  const { path, annotations } = data.source
  const paths = { path, ...(annotations && { annotations }), ...(test && { test: test.source.path }) }
  return {
    data,
    test,
    target,
    settled: { data: { ...asked, ...paths }, ...(target && { adapt: { ...adapt, target: target.source.path } }) },
  }
}
