// The named choices of an experiment, each with the line that the form, the help and the reference page show.
import { keysOf } from '../arrays'

/** Without gradients, on [channels, time]. */
export const METHODS = {
  ridge: 'A ridge on the values as they are, such as the columns of a table.',
  extra_trees: 'Extremely randomised trees on the values as they are.',
  features: "EMG's time-domain set and band powers, or a table's columns, with a linear model or trees.",
  minirocket: 'MiniRocket: 9,996 features of fixed convolutions, and a ridge. Very fast, and hard to beat.',
  tangent: 'Covariances between channels, band by band, in the tangent space, and a ridge. For EEG and EMG.',
  quant: 'QUANT: quantiles of intervals of the signal, its differences and its spectrum, and trees.',
  shapelets: 'How near a sample comes to 5,000 short patterns from the training data, and a ridge.',
  multirocket_hydra: 'MultiRocket with Hydra: over 50,000 features of random convolutions, and a ridge.',
} as const
export type MethodName = keyof typeof METHODS

/** Those that are not one network. */
export const BLENDED_MODELS = {
  auto: 'A blend of the models that suit the data, weighed by their inner scores. The first choice.',
  ...METHODS,
} as const

/** Networks on [channels, time]. */
export const SIGNAL_MODELS = {
  fcn: 'Three convolutions with batch norm, then a global average. A first choice among the networks.',
  compact_cnn: 'Four narrow convolutions that shorten the signal. Quick on a processor.',
  inception_time: 'Six Inception modules with long kernels: one network of the InceptionTime ensemble.',
  eegnet: 'EEGNet-8,2: temporal, then spatial filters, with very few weights. Needs 32 points.',
  shallow_convnet: 'ShallowConvNet: temporal, then spatial filters, and the logarithm of their power. Needs 99 points.',
  micro_multi_scale_resnet_1d: 'Residual branches at three kernel sizes. Suits long signals and plenty of data.',
  multi_scale_resnet_1d: 'The same with a longer first kernel and a fourth stage.',
  resnet18_1d: 'ResNet-18 along time.',
  resnet34_1d: 'ResNet-34 along time.',
  cnn_1d: 'Five plain convolutions, from 64 to 1,024 wide. Needs 202 points.',
  lstm: 'A two-layer LSTM for each channel, which it reads in up to 100 steps.',
} as const

/** On [channels, height, width]: images, or the spectra of signals. */
export const IMAGE_MODELS = {
  compact_cnn_2d: '2D: six narrow convolutions, of which the first shrinks a large image. A first choice for pictures.',
  light: '2D: two convolutions and a global average. A first choice for spectra and arrays of small images.',
  dann_base: "2D: the two convolutions of DANN's digit experiments, flattened. Needs 16 x 16.",
  dfcnn: '2D: five pairs of convolutions, from 32 to 512 wide.',
  multi_scale_resnet: '2D: residual branches at three kernel sizes.',
  resnet18: '2D: ResNet-18.',
  resnet50: '2D: ResNet-50.',
  resnet101: '2D: ResNet-101.',
  mobilenet_v2: '2D: MobileNet V2.',
  densenet121: '2D: DenseNet-121. Needs 29 x 29.',
  densenet201: '2D: DenseNet-201. Needs 29 x 29.',
  squeezenet: '2D: SqueezeNet 1.1. Needs 17 x 17.',
} as const

export const VOLUME_MODELS = {
  unet3d: '3D: a U-Net with two convolutions a level, which joins its skips.',
  residual_unet3d: '3D: a U-Net of residual blocks, which adds its skips.',
} as const

/** They label each pixel of an image, or of each plane of a volume by itself. */
export const PLANE_MODELS = {
  unet2d: 'For segment, 2D: a U-Net with two convolutions a level, which joins its skips.',
  residual_unet2d: 'For segment, 2D: a U-Net of residual blocks, which adds its skips.',
} as const

export const TEXT_MODELS = {
  hred: 'For suggest: an encoder of each turn, one of the turns so far, and a decoder.',
  flat_gru: 'For suggest: one recurrent layer over all the words. The baseline.',
} as const

export const MODELS = {
  ...BLENDED_MODELS,
  ...SIGNAL_MODELS,
  mlp: 'Three dense layers on the flattened sample. A baseline.',
  ...IMAGE_MODELS,
  ...VOLUME_MODELS,
  ...PLANE_MODELS,
  ...TEXT_MODELS,
  autoencoder: 'For autoencode: four dense layers down and four up, shared by the channels.',
  custom: 'The model of your own file, named in `code`.',
} as const
export type ModelName = keyof typeof MODELS

/** Those that turn a signal or an image into features, for a task to put its head on. */
export const FEATURE_MODELS: readonly ModelName[] = [...keysOf(SIGNAL_MODELS), 'mlp', ...keysOf(IMAGE_MODELS), 'custom']

/** For a task that can also be learnt without gradients. */
export const SAMPLE_MODELS: readonly ModelName[] = [...keysOf(BLENDED_MODELS), ...FEATURE_MODELS]

/** In the order in which a blend fits them: the quickest first. */
export const MEMBER_MODELS = { ...METHODS, compact_cnn: MODELS.compact_cnn, mlp: MODELS.mlp } as const
export type MemberName = keyof typeof MEMBER_MODELS
export type MemberNetworkName = Exclude<MemberName, MethodName>

export const LEARNERS = { linear: 'A ridge.', trees: 'Extremely randomised trees.' } as const
export type LearnerName = keyof typeof LEARNERS

export const HEADS = {
  linear: 'One dense layer.',
  deep: 'Two dense layers of 100 with batch norm before it, as in DANN.',
} as const

export const SPLIT_METHODS = {
  group: 'Whole groups go into folds, balanced by label as far as the groups allow.',
  'leave-one-group-out': 'One fold for each group.',
  'within-subject': "A model for each subject, scored on that subject's other runs or blocks of time.",
  session: 'Trains on some sessions, and scores another of the same subjects.',
  time: 'Always trains on the past, and scores the block of time that follows.',
  column: 'Leaves out each value of a column in turn, such as a site, with its subjects.',
  related: 'Whole recordings, and sets of samples that overlap or are copies, go into folds.',
  blocks: 'Blocks of time, with a gap at each join. Without times, blocks of the file.',
  stratified: 'Samples are dealt out evenly by label. Ignores groups, overlap and copies.',
  random: 'Samples are dealt out at random. Ignores groups, overlap and copies.',
  cuts: 'Blocks of the file, in order, that end at given positions.',
  file: 'Roles are read from a CSV file, as `splits` writes it.',
  none: 'Nothing is held out. One model learns from everything, and only a fixed test set can score it.',
} as const

export const NORMALISATIONS = {
  standardize: 'Each channel by its mean and sd over the training part. Keeps differences in amplitude.',
  'per-feature': 'Each column of a table by its mean and sd over the training part.',
  'z-score': 'Each sample and channel by its own mean and sd. Keeps only the shape.',
  maxmin: 'Each sample and channel, less its mean, by its largest absolute value.',
  '5_95': 'Each sample and channel so that its 5th and 95th percentiles are −1 and 1, clipped to ±100.',
  none: 'Values as they are in the file.',
} as const
export type Normalisation = keyof typeof NORMALISATIONS

export const FILTERS = {
  iir: 'Butterworth of order 3, in one causal pass.',
  fir: '101 taps with a Hamming window, in one causal pass, so 50 points late.',
  fft: 'Keeps or zeroes bins of the Fourier transform. No delay.',
} as const
export type FilterName = keyof typeof FILTERS

export interface Filter {
  method: FilterName
  /** In Hz, in pairs. */
  bands: number[]
  isStop: boolean
}

const ORDERS = [2, 3, 4, 5, 6, 7, 8, 9, 10] as const
export type WaveletName = 'haar' | `${'db' | 'sym'}${(typeof ORDERS)[number]}`
export const WAVELETS = Object.fromEntries([
  ['haar', "Haar's wavelet."],
  ...ORDERS.map((order) => [`db${order}`, `Daubechies, of order ${order}.`]),
  ...ORDERS.map((order) => [`sym${order}`, `The symlet of order ${order}.`]),
]) as Record<WaveletName, string>

export const SPECTRA = {
  stft: 'Magnitudes of a short-time Fourier transform with a Hann window.',
  cwt: 'Magnitudes of a continuous transform with the complex Gaussian wavelet of order 8.',
  mel: 'For sound: the logarithm of the power in bands on the mel scale. Works with every model.',
  none: 'The waveform as it is.',
} as const

/** In the order in which they are applied. */
export const AUGMENTATIONS = {
  scale: 'Stretches time by up to 20%.',
  warp: 'Stretches a random part by up to 20%.',
  spike: 'Adds spikes at up to 5% of the points.',
  step: 'Shifts the level from a few points on.',
  slope: 'Adds a ramp.',
  white: 'Adds white noise.',
  pink: 'Adds pink noise.',
  blue: 'Adds blue noise.',
  brown: 'Adds brown noise.',
  violet: 'Adds violet noise.',
  app: 'Perturbs a range of Fourier magnitudes and one of phases.',
  aaft: 'A surrogate with the same values and random phases.',
  iaaft: 'The same, iterated to keep the spectrum too. Costly.',
  flip: 'Reverses time.',
} as const
export type AugmentationName = keyof typeof AUGMENTATIONS

export const SELECTIONS = {
  validation: 'The epoch that did best on an inner split of the training part.',
  'train-loss': 'The epoch with the lowest training loss.',
  last: 'The weights after the last step.',
} as const

export const MODES = {
  graph: 'One traced TensorFlow graph a step. The fast path.',
  eager: 'One TF.js call an op. The slow reference.',
} as const

export const OPTIMIZERS = {
  adam: 'Adam, with a second beta of 0.999.',
  adamw: 'Adam with the weight decay applied to the weights, not the gradient.',
  sgd: 'Stochastic gradient descent with momentum.',
  rmsprop: 'RMSProp, with a decay of 0.99.',
  adagrad: 'Adagrad.',
  adadelta: 'Adadelta, with a decay of 0.9.',
} as const
export type OptimizerName = keyof typeof OPTIMIZERS

export const SCHEDULES = {
  constant: 'The learning rate does not change.',
  step: 'It is multiplied by a factor at even intervals.',
  'multi-step': 'It is multiplied by a factor after given epochs.',
  cosine: 'After an optional linear warm-up, it falls along half a cosine until the last step.',
  plateau: 'It is multiplied by a factor when the watched score has stopped improving.',
} as const
