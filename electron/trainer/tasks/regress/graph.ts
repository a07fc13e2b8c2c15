import { mean, multiply, plus, square, subtract } from '../../engine/arithmetic'
import { input, reshape, variable } from '../../engine/ops'
import { classHead } from '../../nn/heads'
import { featuresOf, withLoss, type TaskGraph } from '../graph'

/** Kept with the weights, so that checkpoints, averages and exports all answer in the targets' units. */
export const SCALE = { mean: 'target.mean', sd: 'target.sd' } as const

/** The head and the loss work on targets of mean 0 and sd 1. */
export const regressGraph: TaskGraph = {
  build(settings, signal, { classes: targets }, own) {
    const scaled = classHead(featuresOf(settings, signal, own), targets, settings.model)
    const target = input('target', [targets])
    const centre = variable(SCALE.mean, [1, targets], () => 0, false)
    const spread = variable(SCALE.sd, [1, targets], () => 1, false)
    const losses = reshape(mean(square(subtract(scaled, target))), [])
    return { prediction: plus(multiply(scaled, spread), centre), ...withLoss(losses, scaled, target, own) }
  },
}
