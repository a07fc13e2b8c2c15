// Applies a run's models, or an exported folder, to new volumes, one at a time.
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { sum } from '#shared/arrays'
import { csvLine } from '#shared/csv'
import { InputError } from '#shared/errors'
import { listSome, plural } from '#shared/format'
import type { PredictJob } from '#shared/runs/export'
import type { Warning } from '#shared/samples/dataset'
import {
  hasOtherSpacing,
  isFlat,
  nounsFor,
  segmentationOf,
  spacingsDiffer,
  threeOf,
  workingSize,
} from '#shared/samples/volumes'
import { finiteOrNull } from '#shared/scores/metric'
import { meanOf, metricsFor, type Metrics } from '#shared/scores/metrics'
import { shortHash } from '../../../datasets/cache'
import { canvasFor } from '../../../datasets/volumes/canvas'
import { casePath, normalisedImage } from '../../../datasets/volumes/cases'
import { listOrRefuse } from '../../../datasets/volumes/convert'
import { convertCase, type Converted } from '../../../datasets/volumes/convert-case'
import { measure, NotFinite } from '../../../datasets/volumes/measure'
import { withCase, type OpenCase } from '../../../datasets/volumes/open-case'
import { orientationOf } from '../../../datasets/volumes/orientation'
import { settlePictures } from '../../../datasets/volumes/pictures/reading'
import { storedVolume, VolumeWriter } from '../../../datasets/volumes/stored'
import type { Plan } from '../../../datasets/volumes/targets'
import { predictTiles, type PatchPredictor } from '../../../datasets/volumes/tiles'
import { resampled } from '../../../datasets/volumes/volume'
import { predictionName, writeLike } from '../../../datasets/volumes/write'
import { absolutePath } from '../../../files/disk'
import { readNpy } from '../../../files/npy'
import type { Later } from '../../engine/learner'
import type { Predictor } from '../../export/format'
import { loadExport } from '../../export/formats'
import { openNetworks } from '../../fitters/gradient/trained'
import type { Predicted } from '../trainer'

async function modelsOf({ model, target }: PredictJob): Promise<(() => Later<Predictor>)[]> {
  if ('members' in model) return (await openNetworks(model.members)).predictors()
  const { predict } = await loadExport(model.folder, model.format, target.input, model.native)
  return [() => predict]
}

const CAUTIONS = {
  'seen-in-training': 'are in the data that the run was trained on, so the model may look better on them than it is',
  'orientations-differ':
    'are stored in another orientation than the training volumes, and under data.literal were not turned',
  'voxel-size-unknown':
    'give no voxel size, so they were taken to have that of the training volumes. Set data.voxelSize',
  'voxel-sizes-differ': 'have another voxel size than the training volumes, and were not resampled',
  'voxel-size-overruled':
    "were resampled by the voxel size that their files give, but training took another from data.voxelSize. If the files' is wrong, set it here too",
  'unknown-labels':
    'have values in their masks that the model has no class for. Those parts are left out of the scores',
}

function cautionsFor(
  { target, trainedOn, source }: PredictJob,
  plan: Plan,
  { facts, digests }: Converted,
  { images }: OpenCase,
): string[] {
  const orientation = orientationOf(images[0])
  const { spacing } = plan
  const given = source.voxelSize ? undefined : target.settings.data.voxelSize
  const holds: Record<keyof typeof CAUTIONS, unknown> = {
    'seen-in-training': trainedOn !== null && readNpy(trainedOn, '<f8').includes(shortHash(digests[0])),
    'orientations-differ': orientation && target.input.orientation && orientation !== target.input.orientation,
    'voxel-size-unknown': spacing && plan.unit !== 'pixels' && !facts.spacing,
    'voxel-sizes-differ': plan.voxelSizes === 'keep' && hasOtherSpacing(facts, plan),
    'voxel-size-overruled':
      given &&
      facts.spacing &&
      spacingsDiffer(facts.spacing, threeOf(given)) &&
      workingSize(facts, plan).join() !== facts.size.join(),
    'unknown-labels':
      plan.target === 'classes' &&
      facts.mask?.counts.some(([value]) => value !== plan.ignore && !plan.classes.includes(String(value))),
  }
  return Object.entries(holds).flatMap(([code, isSo]) => (isSo ? code : []))
}

export async function predictVolumes(
  job: PredictJob,
  { folder, asProbabilities }: NonNullable<PredictJob['out']>,
): Promise<Predicted> {
  const {
    target: { settings, classes, input },
    scratch,
  } = job
  const plan = { ...segmentationOf(settings), classes }
  const { array, label, series } = settings.data
  const given = {
    array,
    label,
    ...Object.fromEntries(Object.entries<unknown>(job.source).filter(([, value]) => value !== undefined)),
    path: absolutePath(job.source.path),
    unlabelled: true,
  }
  const { cases } = listOrRefuse(given)
  // Only DICOM has series, so for the other formats this is idle.
  const source = { series, ...given }
  const pictures = settlePictures(cases, { literal: settings.data.literal, like: job.target.data.conventions })
  let hasDepth = false
  const models = await modelsOf(job)
  const names = metricsFor(settings)
  const lines: string[] = []
  const scored: Metrics[] = []
  const cautions = new Map<string, string[]>()
  mkdirSync(folder, { recursive: true })

  async function predictCase(opened: OpenCase, name: string, file: string): Promise<Metrics | undefined> {
    const channels = sum(opened.images.map((image) => image.channels))
    if (channels !== input.channels) {
      const places = opened.images.map(({ place }) => place)
      throw new InputError(
        places.length > 1
          ? `${listSome(places)} are read as one volume of ${channels} channels, but the model takes ${input.channels}. If they are separate volumes, list them in a manifest.`
          : `${places[0]} has ${plural(channels, 'channel')}, but the model takes ${input.channels}.`,
      )
    }
    hasDepth ||= !isFlat(opened.images[0])
    const maskChannels = plan.target === 'channels' || plan.kind === 'values' ? classes.length : 1
    const hasMask = opened.mask?.channels === maskChannels && (plan.kind === 'values' || !pictures.hasShades)
    const converted = await convertCase(
      { ...opened, mask: hasMask ? opened.mask : undefined, weights: undefined },
      name,
      scratch,
      0,
    )
    for (const code of cautionsFor(job, plan, converted, opened)) {
      cautions.set(code, [...(cautions.get(code) ?? []), name])
    }
    const own = {
      ...converted.facts,
      spacing: converted.facts.spacing ?? (plan.spacing ? threeOf(plan.spacing) : null),
    }
    const image = resampled(
      normalisedImage(scratch, 0, own, settings.preprocess.normalize),
      workingSize(own, plan),
      'linear',
    )
    const canvas = canvasFor({ channels: classes.length, size: image.size }, join(scratch, 'answer.npy'))
    const decided = join(scratch, 'decided.npy')
    const writer = new VolumeWriter(
      decided,
      { channels: plan.kind === 'one' ? 1 : classes.length, size: own.size },
      plan.kind === 'values' ? '<f4' : '|u1',
    )
    try {
      for (const load of models) {
        const model = await load()
        const predict: PatchPredictor = async (signal, size) => (await model(signal, size, ['prediction'])).prediction
        await predictTiles(image, plan, predict, canvas, 1, 1 / models.length)
      }
      const output = resampled(canvas, own.size, 'linear')
      const mask = hasMask ? storedVolume(casePath(scratch, 'mask', 0)) : undefined
      const scores = await measure({
        plan,
        own,
        mask,
        output,
        inFull: true,
        keep: writer.write.bind(writer),
        goOn: () => Promise.resolve(true),
      })
      const path = join(folder, file)
      if (asProbabilities) await writeLike(opened.images[0], path, output)
      else await writeLike(opened.images[0], path, storedVolume(decided), plan, job.target.data.conventions?.legend)
      return scores?.metrics
    } catch (error) {
      throw error instanceof NotFinite ? new InputError(error.message, { cause: error }) : error
    } finally {
      writer.close(false)
      canvas.discard()
    }
  }

  for (const [sample, listed] of cases.entries()) {
    const file = predictionName(listed, asProbabilities ? undefined : plan)
    const metrics = await withCase(
      listed,
      source,
      { orientation: input.orientation, scratch, pictures: pictures.reading },
      (opened) => predictCase(opened, listed.name, file),
    )
    if (metrics) scored.push(metrics)
    lines.push(csvLine([sample, listed.name, file, ...names.map((name) => metrics?.[name] ?? '')]))
  }
  const { whole } = nounsFor(!hasDepth)
  const warnings = Object.entries(CAUTIONS).flatMap(([code, words]): Warning[] =>
    cautions.has(code) ? [{ code, message: `These ${whole}s ${words}: ${listSome(cautions.get(code) ?? [])}.` }] : [],
  )
  return {
    csv: csvLine(['sample', 'name', 'file', ...names]) + lines.join(''),
    ...{ samples: cases.length, counts: [], labelled: scored.length, noun: whole, notes: pictures.notes, warnings },
    metrics:
      scored.length > 0 ? Object.fromEntries(names.map((name) => [name, finiteOrNull(meanOf(scored, name))])) : null,
  }
}
