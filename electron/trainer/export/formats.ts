import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { axesOf, type SampleShape } from '#shared/samples/dataset'
import { INPUT, type ExportFormat } from '#shared/runs/export'
import { LIMITS } from '#shared/limits'
import type { FoldJob } from '#shared/api/trainer'
import { reading } from '../../files/disk'
import { checkSize } from '../../files/text'
import type { Format, Predictor } from './format'
import { onnx } from './onnx'
import { savedModel } from './saved-model'
import { tfjs } from './tfjs'

export const formats: Record<ExportFormat, Format> = { onnx, savedmodel: savedModel, tfjs }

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
