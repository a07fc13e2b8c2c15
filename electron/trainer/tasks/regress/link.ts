import { columnsOf } from '#shared/scores/predictions'
import type { Truth } from '../../../datasets/answers'
import { meanAndVariance } from '../../../datasets/dsp/statistics'
import { constant, multiply, plus } from '../../engine/arithmetic'
import type { Arrays } from '../../engine/learner'
import { matrixOf, type Matrix } from '../../kernels/matrix'
import type { Link } from '../link'
import { SCALE } from './graph'

export function scaleOf({ count, names, targets = new Float64Array() }: Truth): Arrays {
  const statistics = names.map((_, target) => meanAndVariance(columnsOf(targets, count, target)))
  return {
    [SCALE.mean]: Float32Array.from(statistics, ({ mean }) => mean),
    [SCALE.sd]: Float32Array.from(statistics, ({ variance }) => Math.sqrt(variance) || 1),
  }
}

export function scaledTargets(
  { count, targets = new Float64Array() }: Truth,
  { [SCALE.mean]: mean, [SCALE.sd]: sd }: Arrays,
): Matrix {
  const scaled = Float32Array.from(targets, (value, at) => (value - mean[at % mean.length]) / sd[at % sd.length])
  return matrixOf(scaled, count, mean.length)
}

export const regressLink: Link = {
  fixedValues: scaleOf,
  targetsOf: scaledTargets,
  finish: ({ values }, { [SCALE.mean]: mean, [SCALE.sd]: sd }) => ({
    prediction: values.map((value, at) => value * sd[at % sd.length] + mean[at % mean.length]),
  }),
  finishGraph: (scaled, { [SCALE.mean]: mean, [SCALE.sd]: sd }) => ({
    prediction: plus(multiply(scaled, constant([1, sd.length], sd)), constant([1, mean.length], mean)),
  }),
}
