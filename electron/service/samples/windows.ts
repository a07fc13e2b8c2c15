// Writes an experiment's folds and prepared samples as plain files, a piece at a time, and trains nothing.
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setImmediate as letOthersIn } from 'node:timers/promises'
import type { Parsed } from '#shared/api/contract'
import type { CallContext } from '#shared/api/transport'
import { InputError, lookUp } from '#shared/errors'
import { WINDOWS_FILES, type Windows, type WrittenPart, type WrittenWindows } from '#shared/exchange/windows'
import { toYaml } from '#shared/experiment/yaml'
import { plural } from '#shared/format'
import { axesOf, shapeOf } from '#shared/samples/dataset'
import type { FoldSplit } from '#shared/samples/splits/roles'
import { specOf, usesSetting } from '#shared/tasks/index'
import { readLabelling, Signals, signalsPath } from '../../datasets/cache'
import { Pipeline } from '../../datasets/signals/pipeline'
import { splitFileLines } from '../../datasets/split-file'
import { bytesOf } from '../../files/disk'
import { npyHeader, writeNpy } from '../../files/npy'
import { newFolderFor } from '../../files/output'
import { VERSION } from '../../runtime/version'
import type { ServiceContext } from '../context'
import type { OpenDataset } from '../data/open-data'
import { publish } from '../exchange/outputs'
import { prepare, type Prepared } from '../planning/planner'
import { warningsOfFolds } from './fold-warnings'
import { preparationFor, type Preparation } from './preparation'

const VALUES_A_WRITE = 2 ** 20
const CHARACTERS_A_WRITE = 2 ** 18

async function append(path: string, piece: string | Uint8Array, { signal }: CallContext): Promise<void> {
  appendFileSync(path, piece)
  await letOthersIn()
  signal.throwIfAborted()
}

async function writeLines(path: string, lines: Iterable<string>, call: CallContext): Promise<void> {
  let piece = ''
  for (const line of lines) {
    piece += line
    if (piece.length < CHARACTERS_A_WRITE) continue
    await append(path, piece, call)
    piece = ''
  }
  await append(path, piece, call)
}

/** Returns the shape of what it wrote. */
async function writeSignals(from: string, to: string, { steps }: Preparation, call: CallContext): Promise<number[]> {
  const signals = new Signals(signalsPath(from))
  try {
    const pipeline = new Pipeline({ shape: shapeOf(signals), steps, augment: undefined })
    const shape = [signals.samples, ...axesOf(pipeline.output)]
    const most = Math.ceil(VALUES_A_WRITE / (signals.channels * Math.max(signals.length, pipeline.output.length)))
    writeFileSync(to, npyHeader('<f4', shape))
    for (let first = 0; first < signals.samples; first += most) {
      call.report({ text: 'Writing the samples', share: first / signals.samples })
      const batch = pipeline.batch(Math.min(most, signals.samples - first), (row) => signals.read(first + row))
      await append(to, bytesOf(batch), call)
    }
    return shape
  } finally {
    signals.close()
  }
}

/** Classes are numbered alike in the data and in its test set. */
function writeLabels(path: string, { index, classes, samples }: OpenDataset, prepared: Prepared): void {
  const names = prepared.classes
  if (specOf(prepared.plan.settings).learns === 'targets' && index.targets) {
    writeNpy(path, index.targets, names.length > 1 ? [samples, names.length] : [samples])
    return
  }
  const numbers = new Map(names.map((name, code) => [name, code]))
  const codes = classes.map(({ name }) => lookUp(numbers, name))
  const labels = index.labels.map((label) => codes[label])
  writeNpy(path, labels)
}

function chosenFolds({ splits }: Prepared, fold: number | undefined): FoldSplit[] {
  if (fold === undefined) return splits
  if (fold < splits.length) return [splits[fold]]
  throw new InputError(`There is no fold ${fold}. The experiment has ${plural(splits.length, 'fold')}, counted from 0.`)
}

export async function writeWindows(
  context: ServiceContext,
  { experiment, path: asked, fold, onlyFolds }: Parsed<'writeWindows'>,
  call: CallContext,
): Promise<WrittenWindows> {
  const { workspace, library } = context
  const path = newFolderFor(asked)
  const prepared = await prepare(experiment, context)
  const { data, test, target, classes } = prepared
  const { settings } = prepared.plan
  if (!onlyFolds && !usesSetting(settings, 'preprocess')) {
    throw new InputError(
      `Only signals and images are written as arrays, and the task ${settings.task} has neither. "splits" gives its folds.`,
    )
  }
  const folds = chosenFolds(prepared, fold)
  const preparation = onlyFolds
    ? undefined
    : preparationFor(workspace, prepared, fold === undefined ? undefined : folds[0].roles)

  async function writePart(root: string, name: WrittenPart['folder'], dataset: OpenDataset): Promise<WrittenPart> {
    const { samples, index, groups } = dataset
    const folder = join(root, name)
    const copy = workspace.datasetFolder(dataset.fingerprint)
    mkdirSync(folder, { recursive: true })
    await writeLines(join(folder, WINDOWS_FILES.samples), library.originLinesOf(dataset, readLabelling(copy)), call)
    const part = { folder: name, samples, subjects: groups.map((group) => group.name) }
    if (!preparation) return { ...part, shape: null }
    if (index.groups) writeNpy(join(folder, WINDOWS_FILES.subjects), index.groups)
    const hasLabels = name !== 'target' && !dataset.source.unlabelled
    if (hasLabels) writeLabels(join(folder, WINDOWS_FILES.labels), dataset, prepared)
    return { ...part, shape: await writeSignals(copy, join(folder, WINDOWS_FILES.signals), preparation, call) }
  }

  return publish(workspace, path, async (aside) => {
    const parts = [await writePart(aside, '', data)]
    if (test) parts.push(await writePart(aside, 'test', test))
    if (target) parts.push(await writePart(aside, 'target', target))
    await writeLines(join(aside, WINDOWS_FILES.splits), splitFileLines(folds), call)
    const windows: Windows = {
      foldwise: VERSION,
      task: settings.task,
      parts,
      classes,
      channelNames: data.channelNames ?? null,
      samplingRate: data.rate ?? null,
      folds: folds.length,
      fold: fold ?? null,
      applied: preparation?.applied ?? [],
      notApplied: preparation?.notApplied ?? [],
      warnings: [...new Set([...warningsOfFolds(prepared.plan.warnings), ...data.warnings])],
    }
    writeFileSync(join(aside, WINDOWS_FILES.experiment), toYaml(settings))
    writeFileSync(join(aside, WINDOWS_FILES.description), `${JSON.stringify(windows, null, 2)}\n`)
    return { path, ...windows }
  })
}
