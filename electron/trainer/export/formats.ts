import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { axesOf, type SampleShape } from '#shared/samples/dataset'
import { INPUT, type ExportFormat, type Target } from '#shared/runs/export'
import { LIMITS } from '#shared/limits'
import type { FoldJob } from '#shared/api/trainer'
import { BLENDED_MODELS } from '#shared/experiment/catalogue'
import { reading } from '../../files/disk'
import { checkSize } from '../../files/text'
import type { Format, Predictor } from './format'
import { onnx } from './onnx/onnx'
import { savedModel } from './saved-model'
import { tfjs } from './tfjs'

export const formats: Record<ExportFormat, Format> = { onnx, savedmodel: savedModel, tfjs }

const BATCH = { most: 64, values: 2 ** 16, blendValues: 2 ** 22, exportedPoints: 2 ** 12 }

/** How many samples are predicted at once. The export of a blend holds thousands of values for each point of a sample. */
export function predictionBatchOf(
  { settings, input }: Pick<Target, 'settings' | 'input'>,
  isExported: boolean,
): number {
  const isBlend = (settings.model.name ?? '') in BLENDED_MODELS
  const values = isBlend ? BATCH.blendValues : BATCH.values
  const fits =
    isBlend && isExported ? Math.max(2, BATCH.exportedPoints / input.length) : values / (input.channels * input.length)
  return Math.max(1, Math.min(BATCH.most, Math.floor(fits)))
}

export function loadFolder(
  folder: string,
  format: ExportFormat,
  native: FoldJob['native'],
): ReturnType<Format['load']> {
  function read(name: string): Buffer {
    const path = join(folder, name)
    checkSize(path, 2 * LIMITS.exportBytes, "a model's file")
    return reading(path, () => readFileSync(path))
  }
  return formats[format].load(read, native)
}

export async function loadExport(
  folder: string,
  format: ExportFormat,
  shape: SampleShape,
  native: FoldJob['native'],
): Promise<{ predict: Predictor; runtime: string }> {
  const { run, runtime } = await loadFolder(folder, format, native)
  return {
    runtime,
    predict: (values, size, outputs) => run({ [INPUT]: { values, shape: [size, ...axesOf(shape)] } }, outputs),
  }
}
