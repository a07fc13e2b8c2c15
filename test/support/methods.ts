// Synthetic inputs for the kernels, the transforms and the estimators.
import { matrixOf, pickRows, zeros } from '#electron/trainer/kernels/matrix'
import { classicalFeatures } from '#electron/trainer/transforms/features'
import { quant } from '#electron/trainer/transforms/quant'
import { miniRocket, multiRocketHydra } from '#electron/trainer/transforms/rockets'
import { randomShapelets } from '#electron/trainer/transforms/shapelets'
import { tangentSpace } from '#electron/trainer/transforms/tangent'
import { widthOf, writeFeatures } from '#electron/trainer/transforms/transform'
import { plainValues } from '#electron/trainer/transforms/values'
import { range } from '#shared/arrays'
import { randomFor } from '#shared/random'

export const TRANSFORMS = {
  miniRocket,
  multiRocketHydra,
  randomShapelets,
  quant,
  tangentSpace,
  classicalFeatures,
  plainValues,
}

/** Smooth noise. The second sample is flat, and the third has only a few levels, as a coarse recorder gives. */
export function walks(count, channels, length, seed = 0) {
  const random = randomFor('walks', seed)
  let level = 0
  const values = new Float32Array(count * channels * length).map((_, at) => {
    level = 0.8 * level + 0.6 * random.normal()
    return [level, 0.25, Math.round(level)][Math.floor(at / channels / length)] ?? level
  })
  return { values, count, channels, length }
}

export const seriesOf = (values, count, channels) => ({
  values: Float32Array.from(values),
  count,
  channels,
  length: values.length / count / channels,
})

export const featuresOf = (blocks, series) => writeFeatures(blocks, series, zeros(series.count, widthOf(blocks))).values

/** The largest difference of any feature, in multiples of what its transform calls too small to matter. */
export const gapInFloors = (found, expected, floors) =>
  found.reduce((most, value, at) => Math.max(most, Math.abs(value - expected[at]) / floors[at % floors.length]), 0)

/** A table whose columns are the features. Subjects take turns, and so do the inner parts they are in. */
export function tableSet(features, targets, samples, subjects, classes) {
  const values = matrixOf(Float32Array.from(features), samples, features.length / samples)
  const truth = matrixOf(Float32Array.from(targets), samples, targets.length / samples)
  const units = range(subjects).map((subject) => range(samples).filter((row) => row % subjects === subject))
  const parts = range(Math.min(5, subjects)).map((part) => units.filter((_, unit) => unit % 5 === part).flat())
  return {
    ...{ count: samples, values: values.columns, outputs: truth.columns, classes, units, parts, probes: parts },
    read: (rows) => ({
      values: pickRows(values, rows).values,
      count: rows.length,
      channels: 1,
      length: values.columns,
    }),
    targetsOf: (rows) => pickRows(truth, rows),
  }
}

export const workWith = (kernels) => ({ kernels, key: ['test'], goOn: async () => {} })
