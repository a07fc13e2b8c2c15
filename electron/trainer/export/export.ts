// Writes an export, loads it back from its files, and checks it against the trained model.
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { mapValues, product, range } from '#shared/arrays'
import { shortestFloat32 } from '#shared/csv'
import { isForVerdicts } from '#shared/experiment/scoring'
import { EXPORT_FILES, INPUT, MANIFEST_VERSION, type ExportJob, type Manifest } from '#shared/runs/export'
import { axesOf } from '#shared/samples/dataset'
import { hasClasses, specOf } from '#shared/tasks/index'
import { reportOf } from '#shared/tasks/reports'
import { sha256Of, writeWhole } from '../../files/disk'
import { reportProgress } from '../../process/progress'
import type { Shape } from '../engine/ir'
import type { Arrays } from '../engine/learner'
import { trainingFactsOf } from '../prediction/training-facts'
import { modelCard } from './card'
import { differenceOf, passed, tensorOf } from './checks'
import type { Predictor } from './format'
import { formats, loadExport, predictionBatchOf } from './formats'
import { realInputs, syntheticInputs } from './inputs'
import { averageOver, inBatches, openModels } from './members'
import { preprocessingOf } from './trained'
import { preprocessingWords } from './preprocessing'
import { snippetsFor } from './snippets'

const REAL_INPUTS = 4
const EXAMPLES = 3
/** Examples are text, so very long samples get fewer. */
const EXAMPLE_VALUES = 2 ** 16

const nested = (values: Float32Array, [count, ...rest]: Shape): unknown[] =>
  rest.length === 0
    ? Array.from(values.subarray(0, count), shortestFloat32)
    : range(count).map((index) => nested(values.subarray(index * product(rest)), rest))

const predictEach = (
  predict: Predictor,
  inputs: readonly Float32Array[],
  batch: number,
  outputs: readonly string[],
): Promise<Arrays> =>
  inBatches(inputs.length, batch, (first, size) => {
    const joined = new Float32Array(size * inputs[0].length)
    inputs.slice(first, first + size).forEach((input, row) => joined.set(input, row * input.length))
    return predict(joined, size, outputs)
  })

export async function exportModel({ format, folder, members, facts }: ExportJob): Promise<Manifest> {
  const { input, settings } = facts
  const [{ job }] = members
  const models = await openModels(members)
  const names = specOf(settings).outputs
  reportProgress('Writing the model')
  const frozen = models.freeze(axesOf(input), names)
  const { outputs } = frozen
  const steps = preprocessingOf(members[0])
  const files = formats[format].encode(frozen)
  mkdirSync(folder, { recursive: true })
  for (const [name, content] of Object.entries(files)) writeWhole(join(folder, name), [content])

  reportProgress('Checking it against the trained model')
  const real = realInputs(job, REAL_INPUTS)
  const exampleCount = Math.max(1, Math.min(EXAMPLES, Math.floor(EXAMPLE_VALUES / (input.channels * input.length))))
  const examples = syntheticInputs(input, exampleCount, real, steps)
  const inputs = [...examples, ...real]
  // No larger than the run's own, which is known to fit in memory.
  const batchSizes = [...new Set([1, Math.min(inputs.length, settings.train.batch ?? predictionBatchOf(facts, true))])]
  const expected = await averageOver(models, (predict) =>
    predictEach(predict, inputs, batchSizes[batchSizes.length - 1], names),
  )
  const { predict, runtime } = await loadExport(folder, format, input, job.native)
  let largestDifference = 0
  for (const batch of batchSizes) {
    const found = await predictEach(predict, inputs, batch, names)
    largestDifference = Math.max(largestDifference, ...names.map((name) => differenceOf(expected[name], found[name])))
  }
  const check = passed(Object.values(expected), { runtime, samples: inputs.length, batchSizes, largestDifference })

  const [output, ...moreOutputs] = names.map((name) => tensorOf(name, outputs[name].shape.slice(1)))
  const manifest: Manifest = {
    foldwiseExport: MANIFEST_VERSION,
    format,
    createdAt: new Date().toISOString(),
    ...facts,
    input: { ...tensorOf(INPUT, axesOf(input)), ...input },
    output,
    moreOutputs,
    training: trainingFactsOf(job, facts),
    preprocessing: {
      inside: preprocessingWords(steps),
      outside: reportOf(settings).stepsOutside(facts),
    },
    check,
    files: mapValues(files, (content) => sha256Of([content])),
  }
  const shown = {
    synthetic: true,
    [INPUT]: examples.map((example) => nested(example, axesOf(input))),
    ...mapValues(outputs, ({ shape }, name) => nested(expected[name], shape.with(0, examples.length))),
  }
  const ofClasses =
    facts.decision?.threshold === undefined || isForVerdicts(facts.decision) ? 'likeliest' : 'by threshold'
  const printed = hasClasses(settings) ? ofClasses : 'output'
  writeWhole(join(folder, EXPORT_FILES.examples), [JSON.stringify(shown)])
  writeWhole(join(folder, EXPORT_FILES.card), [
    modelCard(manifest, snippetsFor(formats[format].snippets, output.name, printed)),
  ])
  writeWhole(join(folder, EXPORT_FILES.manifest), [JSON.stringify(manifest, null, 2), '\n'])
  return manifest
}
