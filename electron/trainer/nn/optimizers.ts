// Each with PyTorch's formula and constants, on one of TensorFlow's fused kernels or in one shader.
import type { Tensor } from '@tensorflow/tfjs'
import type { OptimizerName } from '#shared/experiment/catalogue'
import { USUAL } from '#shared/experiment/defaults'
import type { NetworkSettings } from '#shared/experiment/schema'
import type { Tf } from '../engine/eager/backend'
import type { Optimizer, UpdateRule } from '../engine/optimizer'
import { literal } from '../engine/webgpu/value'

const blend = (tf: Tf, old: Tensor, observed: Tensor, kept: number): Tensor =>
  tf.add(tf.mul(old, kept), tf.mul(observed, 1 - kept))

const blendInShader = (slot: string, observed: string, kept: number): string =>
  `${slot} += (${observed} - ${slot}) * ${literal(1 - Math.fround(kept))};`

/** Bias corrections are folded into the rate and epsilon. Without them and with `beta1` 0, this is RMSProp. */
const moments = (beta1: number, beta2: number, isCorrected: boolean): Optimizer<'m' | 'v', 'rate' | 'epsilon'> => ({
  slots: ['m', 'v'],
  scalars(update, learningRate) {
    const [first, second] = isCorrected ? [1 - beta1 ** update, Math.sqrt(1 - beta2 ** update)] : [1, 1]
    return { rate: (learningRate * second) / first, epsilon: 1e-8 * second }
  },
  inGraph(graph, weight, gradient, { m, v }, { rate, epsilon }) {
    const [noCorrection, ...betas] = [0, beta1, beta2].map((value) => graph.scalar(value))
    return graph.float('ResourceApplyAdam', [
      weight,
      m,
      v,
      noCorrection,
      noCorrection,
      rate,
      ...betas,
      epsilon,
      gradient,
    ])
  },
  inShader: `${blendInShader('m', 'gradient', beta1)}
    ${blendInShader('v', 'gradient * gradient', beta2)}
    weight -= m * rate / (sqrt(v) + epsilon);`,
  eagerly(tf, weight, gradient, slots, { rate, epsilon }) {
    const m = blend(tf, slots.m, gradient, beta1)
    const v = blend(tf, slots.v, tf.square(gradient), beta2)
    return { weight: tf.sub(weight, tf.div(tf.mul(m, rate), tf.add(tf.sqrt(v), epsilon))), slots: { m, v } }
  },
})

const plainRate = (_update: number, rate: number): { rate: number } => ({ rate })

const sgd = (momentum: number): Optimizer<'velocity', 'rate'> => ({
  slots: ['velocity'],
  scalars: plainRate,
  inGraph: (graph, weight, gradient, { velocity }, { rate }) =>
    graph.float('ResourceApplyMomentum', [weight, velocity, rate, gradient, graph.scalar(momentum)]),
  inShader: `velocity = velocity * ${literal(momentum)} + gradient; weight -= velocity * rate;`,
  eagerly(tf, weight, gradient, slots, { rate }) {
    const velocity = tf.add(tf.mul(slots.velocity, momentum), gradient)
    return { weight: tf.sub(weight, tf.mul(velocity, rate)), slots: { velocity } }
  },
})

const adagrad = (epsilon: number): Optimizer<'squares', 'rate'> => ({
  slots: ['squares'],
  scalars: plainRate,
  inGraph: (graph, weight, gradient, { squares }, { rate }) =>
    graph.float('ResourceApplyAdagradV2', [weight, squares, rate, graph.scalar(epsilon), gradient]),
  inShader: `squares += gradient * gradient; weight -= gradient * rate / (sqrt(squares) + ${literal(epsilon)});`,
  eagerly(tf, weight, gradient, slots, { rate }) {
    const squares = tf.add(slots.squares, tf.square(gradient))
    return {
      weight: tf.sub(weight, tf.div(tf.mul(gradient, rate), tf.add(tf.sqrt(squares), epsilon))),
      slots: { squares },
    }
  },
})

const adadelta = (decay: number, epsilon: number): Optimizer<'squares' | 'moves', 'rate'> => ({
  slots: ['squares', 'moves'],
  scalars: plainRate,
  inGraph: (graph, weight, gradient, { squares, moves }, { rate }) =>
    graph.float('ResourceApplyAdadelta', [
      weight,
      squares,
      moves,
      rate,
      graph.scalar(decay),
      graph.scalar(epsilon),
      gradient,
    ]),
  inShader: `${blendInShader('squares', 'gradient * gradient', decay)}
    let change = gradient * sqrt((moves + ${literal(epsilon)}) / (squares + ${literal(epsilon)}));
    weight -= change * rate;
    ${blendInShader('moves', 'change * change', decay)}`,
  eagerly(tf, weight, gradient, slots, { rate }) {
    const squares = blend(tf, slots.squares, tf.square(gradient), decay)
    const move = tf.mul(gradient, tf.sqrt(tf.div(tf.add(slots.moves, epsilon), tf.add(squares, epsilon))))
    return {
      weight: tf.sub(weight, tf.mul(move, rate)),
      slots: { squares, moves: blend(tf, slots.moves, tf.square(move), decay) },
    }
  },
})

type Choices = Pick<NetworkSettings['train'], 'optimizer' | 'momentum' | 'beta1' | 'clip' | 'weightDecay'>

const OPTIMIZERS: Record<OptimizerName, (choices: Choices) => Optimizer> = {
  adam: ({ beta1 = USUAL.beta1 }) => moments(beta1, 0.999, true),
  adamw: ({ beta1 = USUAL.beta1 }) => moments(beta1, 0.999, true),
  sgd: ({ momentum = USUAL.momentum }) => sgd(momentum),
  rmsprop: () => moments(0, 0.99, false),
  adagrad: () => adagrad(1e-10),
  adadelta: () => adadelta(0.9, 1e-6),
}

export const updateRuleFor = (choices: Choices): UpdateRule => ({
  optimizer: OPTIMIZERS[choices.optimizer](choices),
  clip: choices.clip,
  weightDecay: choices.weightDecay,
  isDecayDecoupled: choices.optimizer === 'adamw',
})
