// What a file named in an experiment's `code` can import from 'foldwise'. docs/how-to/own-code.md explains it.

/** A float32 tensor that is not computed yet. Its first axis is the batch, whose size is given as −1. */
export interface Tensor {
  readonly shape: readonly number[]
}

export interface ConvOptions {
  filters: number
  size: number
  stride?: number
  /** `same`, the default, pads with size − 1 zeros in all. */
  padding?: 'same' | 'none'
  hasBias?: boolean
}

/** Layers on [batch, height, width, channels], in which a signal is one row high. `nn.channelsLast` gives that. */
export interface Sliding {
  conv(name: string, x: Tensor, options: ConvOptions): Tensor
  /** One filter for each channel. */
  depthwise(name: string, x: Tensor, size: number, stride?: number): Tensor
  /** A convolution and batch norm. */
  normedConv(name: string, x: Tensor, options: ConvOptions): Tensor
  /** A convolution, batch norm and ReLU. */
  block(name: string, x: Tensor, options: ConvOptions): Tensor
  /** Two convolutions with batch norm, and a shortcut. */
  residual(name: string, x: Tensor, options: ConvOptions): Tensor
  maxPool(x: Tensor, size: number, stride?: number, padding?: 'same' | 'none' | 'end'): Tensor
  averagePool(x: Tensor, size: number): Tensor
}

/** Along a signal. */
export const along: Sliding
/** Over an image. */
export const over: Sliding

/** What a U-Net is made of. */
export interface UnetLayers {
  /** Keeps the size. `size` is odd. */
  conv(name: string, x: Tensor, options: Pick<ConvOptions, 'filters' | 'size' | 'hasBias'>): Tensor
  /** Doubles the size. */
  convTranspose(name: string, x: Tensor, filters: number): Tensor
  groupNorm(name: string, x: Tensor): Tensor
  /** Halves even sides. */
  maxPool(x: Tensor): Tensor
  upsample(x: Tensor): Tensor
}

/** Across an image, [batch, height, width, channels]. */
export const across: UnetLayers
/** Through a volume, [batch, depth, height, width, channels]. `nn.batchNorm` takes those too. */
export const through: UnetLayers

/** Layers. Each name must be used once, and becomes the start of its weights' names. */
export const nn: {
  channelsLast(input: Tensor): Tensor
  flatten(x: Tensor): Tensor
  globalAveragePool(x: Tensor): Tensor
  dense(name: string, x: Tensor, units: number): Tensor
  batchNorm(name: string, x: Tensor): Tensor
  dropout(name: string, x: Tensor, rate: number, isByChannel?: boolean): Tensor
  /** From [batch, steps, values] to [batch, steps, units]. */
  lstm(name: string, x: Tensor, units: number): Tensor
  lastStep(x: Tensor): Tensor
}

export const ops: {
  relu(x: Tensor): Tensor
  relu6(x: Tensor): Tensor
  elu(x: Tensor): Tensor
  tanh(x: Tensor): Tensor
  sigmoid(x: Tensor): Tensor
  exp(x: Tensor): Tensor
  log(x: Tensor): Tensor
  sqrt(x: Tensor): Tensor
  square(x: Tensor): Tensor
  abs(x: Tensor): Tensor
  /** In these four, both have as many axes, and an axis of size 1 stretches to fit. */
  add(a: Tensor | number, b: Tensor | number): Tensor
  subtract(a: Tensor | number, b: Tensor | number): Tensor
  multiply(a: Tensor | number, b: Tensor | number): Tensor
  divide(a: Tensor | number, b: Tensor | number): Tensor
  /** These five work along the last axis. `sum` and `mean` leave it with size 1. */
  sum(x: Tensor): Tensor
  mean(x: Tensor): Tensor
  softmax(x: Tensor): Tensor
  logSoftmax(x: Tensor): Tensor
  concat(parts: readonly Tensor[]): Tensor
  /** `shape` leaves out the batch. */
  reshape(x: Tensor, shape: readonly number[]): Tensor
  /** `order` starts with 0. */
  transpose(x: Tensor, order: readonly number[]): Tensor
  slice(x: Tensor, axis: number, start: number, size: number): Tensor
  /** One loss a sample, from logits and rows of targets that sum to 1. */
  crossEntropy(logits: Tensor, targets: Tensor): Tensor
}

/**
 * From [batch, channels, time] or [batch, channels, height, width] to features, [batch, units]. For segment, from [batch,
 * channels, depth, height, width] to [batch, depth, height, width, units], without the depth for images.
 * Foldwise adds the head.
 */
export type Model = (input: Tensor) => Tensor

/** The `model` of the task autoencode. The reconstruction has the input's shape. */
export type Autoencoder = (input: Tensor, options: { codeSize: number }) => { code: Tensor; reconstruction: Tensor }

/** One value a sample or voxel, from logits and one-hot targets or, for autoencode, from the reconstruction and the input. */
export type Loss = (output: Tensor, target: Tensor) => Tensor

export interface Fold {
  repeat: number
  fold: number
  stepsPerEpoch: number
  /** Writes to the run's log. */
  log(text: string): void
  /** A plain object to change in place. Checkpoints keep it as JSON, so it is the same after a resume. */
  recall<State extends object>(initial: State): State
  /** A copy of the weights and running statistics as they are now, flat. */
  weights(): Record<string, Float32Array>
}

export interface Step {
  /** Completed steps, this one included. */
  number: number
  loss: number
  learningRate: number
  /** False if the step was not finite, and so changed nothing. */
  applied: boolean
}

/** Called whenever a fold starts or resumes. */
export type Hook = (fold: Fold) => {
  beforeTraining?(done: number): void | Promise<void>
  afterStep?(step: Step): void | Promise<void>
  /** Asked before every step. A fold that ends this way is scored as usual. */
  shouldStop?(done: number): boolean
  /** Also after a stop or an error. */
  afterTraining?(ending: { reason: string; steps: number }): void | Promise<void>
}
