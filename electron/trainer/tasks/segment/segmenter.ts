// From features at every voxel to the prediction and the loss.
import { product } from '#shared/arrays'
import type { NetworkSettings } from '#shared/experiment/schema'
import { segmentationOf } from '#shared/samples/volumes'
import { plus, sigmoid } from '../../engine/arithmetic'
import type { Node } from '../../engine/ir'
import { dropout, input, reshape, softmax, transpose } from '../../engine/ops'
import { layersFor } from '../../models/unet'
import { softDice, VOXEL_LOSSES, weighted } from '../../nn/voxel-losses'
import { asTensor, type OwnCode } from '../../own/own-code'

const ACTIVATIONS = { softmax, sigmoid, none: (x: Node): Node => x }

export function segmenter(
  settings: Pick<NetworkSettings, 'model' | 'segment'>,
  features: Node,
  classes: number,
  own?: OwnCode,
): Record<string, Node> {
  const { loss: terms, activation } = segmentationOf(settings)
  const sides = features.shape.slice(1, -1)
  const logits = layersFor(features).conv('head', dropout('head', features, settings.model.dropout, true), {
    filters: classes,
    size: 1,
    hasBias: true,
  })
  const output = ACTIVATIONS[activation](logits)
  const target = input('target', [...sides, classes])
  const voxels = {
    logits,
    output,
    target,
    counts: input('counts', [...sides, 1]),
    weight: input('weight', [...sides, 1]),
  }
  const custom =
    own?.loss &&
    own.guard(() =>
      asTensor(
        own.loss?.(logits, target),
        'loss to give one value a voxel',
        (shape) => product(shape) === product(sides),
      ),
    )
  return {
    prediction: transpose(output, [0, sides.length + 1, ...sides.map((_, axis) => axis + 1)]),
    patchDice: softDice(voxels),
    loss: custom
      ? weighted(reshape(custom, [...sides, 1]), voxels.weight)
      : terms.map((name) => VOXEL_LOSSES[name](voxels)).reduce((all, term) => plus(all, term)),
  }
}
