import type { Node } from '../../engine/ir'
import { residualUnet, unet } from '../../models/unet'
import { asTensor } from '../../own/own-code'
import { ownModel, type TaskGraph } from '../graph'
import { segmenter } from './segmenter'

export const segmentGraph: TaskGraph = {
  build(settings, signal, { classes }, own) {
    const { name, widths = [], order = '' } = settings.model
    const isEveryVoxel = (shape: readonly number[]): boolean =>
      shape.slice(0, -1).join() === signal.shape.slice(2).join()
    const builtIn = name.startsWith('residual') ? residualUnet : unet
    const sides = signal.shape.length === 4 ? 'height, width' : 'depth, height, width'
    const check = (made: unknown): Node =>
      asTensor(made, `model to give features, [batch, ${sides}, units]`, isEveryVoxel)
    const features = name === 'custom' ? ownModel(own, signal, 0, check) : builtIn(signal, { widths, order })
    return segmenter(settings, features, classes, own)
  },
}
