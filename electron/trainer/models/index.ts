import type { IMAGE_MODELS, ModelName, SIGNAL_MODELS } from '#shared/experiment/catalogue'
import type { Node } from '../engine/ir'
import { along, over } from '../nn/sliding'
import { compactCnn, compactCnn2d } from './compact-cnn'
import { densenet } from './densenet'
import { eegnet } from './eegnet'
import { fcn } from './fcn'
import { inceptionTime } from './inception-time'
import { lstmByChannel } from './lstm'
import { mlp } from './mlp'
import { mobilenetV2 } from './mobilenet'
import { multiScaleResnet } from './multi-scale-resnet'
import { cnn1d, dannBase, dfcnn, light } from './plain-convolutions'
import { resnet } from './resnet'
import { shallowConvNet } from './shallow-convnet'
import { squeezenet } from './squeezenet'

/** From [batch, channels, time] or [batch, channels, height, width] to features, [batch, units]. The task adds the heads. */
export type Trunk = (input: Node) => Node

type TrunkName = keyof typeof SIGNAL_MODELS | keyof typeof IMAGE_MODELS | 'mlp'

export const isTrunk = (name: ModelName): name is TrunkName => name in trunks

const IMAGE_TRUNKS = {
  compact_cnn_2d: compactCnn2d,
  light,
  dann_base: dannBase,
  dfcnn,
  multi_scale_resnet: multiScaleResnet(over, 7, [64, 128, 256]),
  resnet18: resnet(over, [2, 2, 2, 2], 'plain'),
  resnet50: resnet(over, [3, 4, 6, 3], 'bottleneck'),
  resnet101: resnet(over, [3, 4, 23, 3], 'bottleneck'),
  mobilenet_v2: mobilenetV2,
  densenet121: densenet([6, 12, 24, 16]),
  densenet201: densenet([6, 12, 48, 32]),
  squeezenet,
}

export const trunks: Record<TrunkName, Trunk> = {
  mlp,
  fcn,
  compact_cnn: compactCnn,
  eegnet,
  shallow_convnet: shallowConvNet,
  inception_time: inceptionTime,
  cnn_1d: cnn1d,
  lstm: lstmByChannel,
  micro_multi_scale_resnet_1d: multiScaleResnet(along, 7, [64, 128, 256]),
  multi_scale_resnet_1d: multiScaleResnet(along, 15, [64, 128, 256, 512]),
  resnet18_1d: resnet(along, [2, 2, 2, 2], 'plain'),
  resnet34_1d: resnet(along, [3, 4, 6, 3], 'plain'),
  ...IMAGE_TRUNKS,
}
