// The named choices of an experiment, each with the line that the form, the help and the reference page show.
import { keysOf } from '../arrays'

/** Without gradients, on [channels, time]. */
export const METHODS = {
  ridge: 'A regularised linear model on the values as they are. It suits a table of measurements.',
  extra_trees:
    'A forest of extremely randomised trees on the values as they are. It suits a table whose columns interact.',
  features:
    "Classic features, such as amplitude and band power, or a table's columns, with a linear model or trees. It is quick and easy to describe.",
  minirocket:
    'MiniRocket applies a linear model to 9,996 features from fixed convolutions. It is fast and accurate on most signals.',
  tangent:
    'A linear model on the covariances between channels, band by band, in the Riemannian tangent space. It suits EEG and EMG.',
  quant:
    'QUANT applies trees to quantiles of stretches of the signal, its differences and its spectrum. It is fast on long signals.',
  shapelets:
    'A linear model on how closely a sample matches 5,000 short training patterns. It suits classes that are marked by a brief shape.',
  multirocket_hydra:
    'MultiRocket with Hydra applies a linear model to over 50,000 convolution features. It is slower than minirocket, and often a little better.',
} as const
export type MethodName = keyof typeof METHODS

/** Those that are not one network. */
export const BLENDED_MODELS = {
  auto: 'Trains several models that suit the data, and blends them by how well each does within the training data. Start with this one.',
  ...METHODS,
} as const

/** Networks on [channels, time]. */
export const SIGNAL_MODELS = {
  fcn: 'A network of three convolutions along time. It is the first network to try on signals.',
  compact_cnn: 'A small network of four convolutions that shorten the signal. It trains quickly without a GPU.',
  inception_time:
    'One network of the InceptionTime ensemble, which looks at several time scales at once. It is strong but slow.',
  eegnet:
    'EEGNet-8,2 is a very small network for EEG, with temporal and then spatial filters. It needs at least 32 points.',
  shallow_convnet: 'ShallowConvNet learns the band power of EEG, as in motor imagery. It needs at least 99 points.',
  micro_multi_scale_resnet_1d:
    'A residual network with branches at three time scales. It suits long signals and plenty of data.',
  multi_scale_resnet_1d:
    'A residual network with branches at three time scales, and one stage more than the micro form. It needs plenty of data.',
  resnet18_1d: 'The 18-layer residual network, applied along time. It suits thousands of long samples.',
  resnet34_1d: 'The 34-layer residual network, applied along time. It needs more data and time than resnet18_1d.',
  cnn_1d: 'A large, plain network of five convolutions along time. It needs at least 202 points.',
  lstm: 'A recurrent network with two LSTM layers for each channel, which it reads in up to 100 steps.',
} as const

/** On [channels, height, width]: images, or the spectra of signals. */
export const IMAGE_MODELS = {
  compact_cnn_2d: 'A small network of six convolutions. It is the first one to try on pictures.',
  light:
    'A very small network of two convolutions. It is the first one to try on spectra and on arrays of small images.',
  dann_base:
    'The small picture network of the original domain-adaptation (DANN) experiments. It needs at least 16 x 16 pixels.',
  dfcnn: 'A plain network of ten convolutions, for spectra or pictures. It needs plenty of data.',
  multi_scale_resnet: 'A residual network for pictures or spectra, with branches that look at three scales.',
  resnet18: 'ResNet-18 is a standard network for pictures. It starts untrained, so it needs thousands of them.',
  resnet50: 'ResNet-50 is a large network for pictures. It needs very many of them, and is slow without a GPU.',
  resnet101: 'ResNet-101 is a very large network for pictures, about twice as deep as resnet50.',
  mobilenet_v2: 'MobileNet V2 is a network for pictures that is designed to predict quickly on small devices.',
  densenet121: 'DenseNet-121 is a deep network for pictures, common in radiology. It needs at least 29 x 29 pixels.',
  densenet201: 'DenseNet-201 is a deeper and slower form of densenet121. It needs at least 29 x 29 pixels.',
  squeezenet:
    'SqueezeNet 1.1 is a network for pictures with few weights, so its export is small. It needs at least 17 x 17 pixels.',
} as const

export const VOLUME_MODELS = {
  unet3d: 'The standard U-Net for segmenting volumes. It is the first one to try on scans.',
  residual_unet3d: 'A U-Net of residual blocks for segmenting volumes. Try it with many levels or long training.',
} as const

/** They label each pixel of an image, or of each plane of a volume by itself. */
export const PLANE_MODELS = {
  unet2d: 'The standard U-Net for segmenting pictures, or volumes slice by slice.',
  residual_unet2d: 'A U-Net of residual blocks for segmenting pictures, or volumes slice by slice.',
} as const

export const TEXT_MODELS = {
  hred: 'A hierarchical network that reads each turn, remembers the turns so far, and writes the next one.',
  flat_gru: 'One recurrent layer over all the words of a conversation. It is the baseline to compare hred with.',
} as const

export const MODELS = {
  ...BLENDED_MODELS,
  ...SIGNAL_MODELS,
  mlp: 'A simple network of three dense layers that ignores the order of the values. It is a quick baseline.',
  ...IMAGE_MODELS,
  ...VOLUME_MODELS,
  ...PLANE_MODELS,
  ...TEXT_MODELS,
  autoencoder: 'A network that compresses each channel through four dense layers and rebuilds it through four more.',
  custom: 'The network that you define in your own code file.',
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

export const LEARNERS = {
  linear: 'A regularised linear model, known as ridge regression.',
  trees: 'A forest of extremely randomised trees, which can find effects that are not linear.',
} as const
export type LearnerName = keyof typeof LEARNERS

export const HEADS = {
  linear: 'Predicts straight from the features, with one dense layer.',
  deep: 'Adds two dense layers of 100 units with batch normalisation, as in the DANN paper.',
} as const

export const SPLIT_METHODS = {
  group: 'Keeps each subject in one fold, with the classes as balanced as that allows. The score is for new subjects.',
  'leave-one-group-out': 'Scores each subject in turn, after training on all the others.',
  'within-subject': "Trains a model for each subject, and scores it on that subject's other runs or blocks of time.",
  session: 'Trains on some sessions, and scores another session of the same subjects.',
  time: 'Always trains on the past, and scores the block of time that follows.',
  column: 'Leaves out each value of a column in turn, such as a site, with its subjects.',
  related: 'Keeps each recording, and samples that overlap or are copies, in one fold. It suits data without subjects.',
  blocks: 'Holds out blocks of time, or else of the file, with a gap at each join. It suits a single recording.',
  stratified:
    'Deals out samples evenly by class. It ignores subjects, overlap and copies, so it is honest only for independent samples.',
  random:
    'Deals out samples at random. It ignores subjects, overlap and copies, so it is honest only for independent samples.',
  cuts: 'Divides the file, in its order, into blocks at positions that you give.',
  file: 'Reads the folds from a CSV file, such as the command `splits` prints.',
  none: 'Nothing is held out. One model learns from everything, and only a fixed test set can score it.',
} as const

export const NORMALISATIONS = {
  standardize:
    'Scales each channel by its mean and standard deviation in the training data. It keeps differences in amplitude.',
  'per-feature': 'Scales each column of a table by its mean and standard deviation in the training data.',
  'z-score': 'Scales each channel of each sample by its own mean and standard deviation. It keeps only the shape.',
  maxmin: 'Centres each channel of each sample, and divides it by its largest absolute value.',
  '5_95':
    'Puts the 5th and 95th percentiles of each channel of each sample at −1 and 1, and clips at ±100. It resists artefacts.',
  none: 'Leaves the values as they are in the file.',
} as const
export type Normalisation = keyof typeof NORMALISATIONS

export const FILTERS = {
  iir: 'A third-order Butterworth filter, run forwards only. It is the usual choice.',
  fir: 'A filter of 101 taps with a Hamming window, run forwards only. It delays the signal by 50 points.',
  fft: 'Zeroes the unwanted frequencies of the Fourier transform. It has sharp edges and no delay.',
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
  ['haar', 'The Haar wavelet is a single step, and suits signals with sudden jumps.'],
  ...ORDERS.map((order) => [`db${order}`, `The Daubechies wavelet of order ${order}. Higher orders are smoother.`]),
  ...ORDERS.map((order) => [
    `sym${order}`,
    `The symlet of order ${order}, a more symmetric form of the Daubechies wavelet.`,
  ]),
]) as Record<WaveletName, string>

export const SPECTRA = {
  stft: 'An ordinary spectrogram: the short-time Fourier transform with a Hann window. It needs a network for pictures.',
  cwt: 'A scalogram from the complex Gaussian wavelet of order 8, which suits brief events. It needs a network for pictures.',
  mel: 'The log power in bands that are spaced as the ear hears pitch. It suits sound, and works with every model.',
  none: 'Gives the model the waveform as it is.',
} as const

/** In the order in which they are applied. */
export const AUGMENTATIONS = {
  scale: 'Stretches or squeezes the whole sample in time, by up to 20%.',
  warp: 'Stretches or squeezes a random part of the sample, by up to 20%.',
  spike: 'Adds spikes at up to 5% of the points.',
  step: 'Adds sudden jumps in the baseline.',
  slope: 'Adds a steady drift up or down.',
  white: 'Adds white noise, which is equally strong at all frequencies.',
  pink: 'Adds pink noise, which is stronger at low frequencies.',
  blue: 'Adds blue noise, which is stronger at high frequencies.',
  brown: 'Adds brown noise, which is mostly slow wandering.',
  violet: 'Adds violet noise, which is mostly at the highest frequencies.',
  app: 'Disturbs the amplitudes of one range of frequencies, and the phases of another.',
  aaft: 'Replaces the signal by a surrogate with the same values and random phases.',
  iaaft: 'Replaces the signal by a surrogate that keeps both its values and its spectrum. It is slow.',
  flip: 'Plays the sample backwards in time.',
} as const
export type AugmentationName = keyof typeof AUGMENTATIONS

export const SELECTIONS = {
  validation: 'Takes the epoch that did best on validation data, which is set aside from the training data.',
  'train-loss': 'Takes the epoch with the lowest loss on the training data.',
  last: 'Takes the network as it is when training ends. It is the usual choice for pictures.',
} as const

export const MODES = {
  graph: 'Runs each step as one TensorFlow graph, which is fast.',
  eager: 'Runs one operation at a time in TensorFlow.js, which is slow but an independent check.',
} as const

export const OPTIMIZERS = {
  adam: 'Adam adapts the step for each weight, and works well untuned. Its beta 2 is 0.999.',
  adamw: 'AdamW is Adam with the weight decay applied directly to the weights. Prefer it if you use weight decay.',
  sgd: 'Stochastic gradient descent with momentum. It needs a well-chosen learning rate.',
  rmsprop: 'RMSProp divides each step by the size of recent gradients, averaged with a decay of 0.99.',
  adagrad: 'Adagrad takes ever smaller steps for the weights that have changed most.',
  adadelta: 'Adadelta sizes its steps by the earlier ones, with a decay of 0.9. Its usual learning rate is 1.',
} as const
export type OptimizerName = keyof typeof OPTIMIZERS

export const SCHEDULES = {
  constant: 'Keeps the same learning rate throughout.',
  step: 'Lowers the learning rate by a factor at even intervals.',
  'multi-step': 'Lowers the learning rate by a factor after the epochs that you list.',
  cosine:
    'Lowers the learning rate smoothly until the last step, after an optional warm-up. It is the usual choice for pictures.',
  plateau: 'Lowers the learning rate by a factor whenever the watched metric has stopped improving.',
} as const
