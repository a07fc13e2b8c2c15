// What a network was, how it was trained, and how its weights were chosen.
import type { BLENDED_MODELS, ModelName } from '../../experiment/catalogue'
import { USUAL } from '../../experiment/defaults'
import type { NetworkSettings } from '../../experiment/schema'
import { formatCount, plural } from '../../format'
import type { NetworkRun } from '../../runs/run'
import { metricWords } from '../../scores/metrics'
import { reportOf } from '../../tasks/reports'
import { innerUnits } from '../design-methods'
import { cite } from '../references'
import { listOf, sampleNoun } from '../words'
import { ofNetworks } from './clause'

type NetworkName = Exclude<ModelName, keyof typeof BLENDED_MODELS>

const NETWORKS: Record<NetworkName, string> = {
  fcn: `a fully convolutional network (${cite('fcn')})`,
  compact_cnn: 'a compact network of four convolutional layers',
  inception_time: `a single InceptionTime network (${cite('inceptionTime')})`,
  eegnet: `EEGNet-8,2 (${cite('eegnet')}), without its constraints on weight norms`,
  shallow_convnet: `ShallowConvNet (${cite('shallowConvNet')})`,
  micro_multi_scale_resnet_1d: 'a small one-dimensional residual network with branches of three kernel sizes',
  multi_scale_resnet_1d: 'a one-dimensional residual network with branches of three kernel sizes',
  resnet18_1d: `a one-dimensional ResNet-18 (${cite('resnet')})`,
  resnet34_1d: `a one-dimensional ResNet-34 (${cite('resnet')})`,
  cnn_1d: 'a network of five one-dimensional convolutional layers',
  lstm: `a two-layer long short-term memory network (${cite('lstm')}) for each channel`,
  mlp: 'a multilayer perceptron of three dense layers',
  compact_cnn_2d: 'a compact network of six convolutional layers with batch normalisation and global average pooling',
  light: 'a network of two convolutional layers with global average pooling',
  dann_base: `the two-layer convolutional network of the DANN digit experiments (${cite('dann')})`,
  dfcnn: 'a network of five pairs of convolutional layers',
  multi_scale_resnet: 'a residual network with branches of three kernel sizes',
  resnet18: `ResNet-18 (${cite('resnet')})`,
  resnet50: `ResNet-50 (${cite('resnet')})`,
  resnet101: `ResNet-101 (${cite('resnet')})`,
  mobilenet_v2: `MobileNetV2 (${cite('mobilenet')})`,
  densenet121: `DenseNet-121 (${cite('densenet')})`,
  densenet201: `DenseNet-201 (${cite('densenet')})`,
  squeezenet: `SqueezeNet 1.1 (${cite('squeezenet')}), its output layer placed after the pooling`,
  unet3d: `a 3D U-Net (${cite('unet')})`,
  residual_unet3d: `a residual 3D U-Net (${cite('residualUnet')})`,
  unet2d: `a 2D U-Net (${cite('unet2d')}) with padded convolutions`,
  residual_unet2d: `a 2D form of the residual U-Net (${cite('residualUnet')})`,
  hred: `a hierarchical recurrent encoder-decoder (${cite('hred')})`,
  flat_gru: 'a recurrent language model of one layer',
  autoencoder: 'a dense autoencoder of four layers each way, shared by the channels',
  custom: 'a custom network',
}

function modelling({ settings, parameters }: NetworkRun): string {
  const { model } = settings
  const features = [
    model.head === 'deep' ? 'a head of two hidden layers' : reportOf(settings).model?.(settings),
    model.dropout > 0 && `dropout of ${model.dropout} before the last layer`,
    plural(parameters ?? 0, 'parameter'),
  ]
  return `the model was ${NETWORKS[model.name as NetworkName]}, with ${listOf(features)}`
}

const starting = ({ warmStart }: NetworkRun): string | undefined =>
  warmStart
    ? `its weights were initialised from ${warmStart.source} (${plural(warmStart.loaded.length, 'tensor')} loaded, ${warmStart.frozen.length} of them frozen)`
    : undefined

function scheduling({ schedule: { name, factor, every, at = [], warmup, patience, minLr } }: NetworkSettings): string {
  return {
    constant: '',
    step: `, multiplied by ${factor} every ${every}`,
    'multi-step': `, multiplied by ${factor} after ${at.length > 1 ? 'epochs' : 'epoch'} ${listOf(at.map(String))}`,
    cosine: `, annealed to ${minLr} on a cosine schedule${warmup ? ` after a linear warm-up of ${warmup}` : ''}`,
    plateau: `, multiplied by ${factor} after more than ${patience} checks without improvement, down to ${minLr}`,
  }[name]
}

function optimising({ settings, code }: NetworkRun): string {
  const { optimizer, momentum, beta1, lr, weightDecay, clip, classWeights } = settings.train
  const rule = {
    adam: `Adam (${cite('adam')})`,
    adamw: `AdamW (${cite('adamw')})`,
    sgd: 'stochastic gradient descent',
    rmsprop: 'RMSProp',
    adagrad: 'Adagrad',
    adadelta: 'Adadelta',
  }[optimizer]
  const terms = listOf([
    optimizer === 'sgd' && `momentum ${momentum}`,
    optimizer.startsWith('adam') && beta1 !== undefined && `β₁ = ${beta1}`,
    weightDecay > 0 && `weight decay ${weightDecay}`,
    clip !== undefined && `gradients clipped to a norm of ${clip}`,
    `a learning rate of ${lr}${scheduling(settings)}`,
  ])
  const kind = code?.defines.includes('loss') ? `the loss defined in ${code.name}` : reportOf(settings).loss(settings)
  const loss = classWeights ? `${kind}, weighted by inverse class frequency in the training set,` : kind
  return `${loss} was minimised by ${rule}, with ${terms}`
}

const watched = ({ train }: NetworkSettings): string =>
  train.select === 'train-loss' ? 'training loss' : `validation ${metricWords(train.metric)}`

function lasting({ settings }: NetworkRun): string {
  const { epochs, steps, minutes, batch, patience, threshold } = settings.train
  const limits = [
    epochs && plural(epochs, 'epoch'),
    steps && plural(steps, 'step'),
    minutes && plural(minutes, 'minute'),
  ].filter(Boolean)
  const early = patience
    ? `, and stopped early after ${plural(patience, 'check')} in a row without an improvement${threshold ? ` of more than ${threshold}` : ''} in the ${watched(settings)}`
    : ''
  return `training ran for ${limits.join(' or ')}${limits.length > 1 ? ', whichever came first,' : ''} in mini-batches of up to ${batch} (random seed ${settings.seed})${early}`
}

function validating(run: NetworkRun): string | undefined {
  const sizes = run.folds.map((fold) => fold.sizes.validation)
  const most = Math.max(...sizes)
  const least = Math.min(...sizes)
  if (most === 0) return undefined
  const count = `${least === most ? '' : `${formatCount(least)} to `}${plural(most, sampleNoun(run))}`
  const units = innerUnits(run)
  const whole = run.settings.split.by === 'file' || units === 'samples' ? '' : `, in whole ${units} where possible,`
  return `within each training set, ${count}${whole} served as a validation set`
}

function selecting({ settings }: NetworkRun): string {
  const { select, validateEvery = USUAL.validateEvery, validationBatches, statistics } = settings.train
  const norms =
    statistics === 'remeasured' ? ', with any batch normalisation statistics re-estimated on training data' : ''
  if (select === 'last') return `the final weights were kept${norms}`
  const checked = select === 'train-loss' ? 'every epoch' : `every ${validateEvery.replace(/^1 /, '')}`
  const part =
    select === 'validation' && validationBatches ? ` on up to ${plural(validationBatches, 'batch', 'batches')}` : ''
  return `the weights with the best ${watched(settings)}, checked ${checked}${part}, were kept${norms}`
}

function cutShort({ folds }: NetworkRun): string | undefined {
  const behind = folds.filter(({ endedBy }) => endedBy === 'falling behind').length
  return behind > 0
    ? `${behind} of ${plural(folds.length, 'fold')} ended early for falling behind other trials`
    : undefined
}

export const NETWORK_CLAUSES = {
  model: [modelling, starting].map(ofNetworks),
  training: [optimising, lasting].map(ofNetworks),
  selection: [validating, selecting, cutShort].map(ofNetworks),
}
