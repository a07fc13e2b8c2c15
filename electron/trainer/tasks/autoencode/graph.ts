import { USUAL } from '#shared/experiment/defaults'
import { mean, square, subtract } from '../../engine/arithmetic'
import { reshape } from '../../engine/ops'
import { autoencoder, type Autoencoder } from '../../models/autoencoder'
import { flatten } from '../../nn/layers'
import { asTensor } from '../../own/own-code'
import { ownModel, withLoss, type TaskGraph } from '../graph'

export const autoencodeGraph: TaskGraph = {
  build({ model: { name, codeSize = USUAL.codeSize } }, signal, _, own) {
    const check = (made: unknown): ReturnType<Autoencoder> => {
      const { code, reconstruction } = (made ?? {}) as Record<string, unknown>
      const isInputs = (shape: readonly number[]): boolean => shape.join() === signal.shape.slice(1).join()
      return {
        code: asTensor(code, 'model to give { code, reconstruction }', () => true),
        reconstruction: asTensor(reconstruction, "a reconstruction of the input's shape", isInputs),
      }
    }
    const made = name === 'custom' ? ownModel(own, signal, codeSize, check) : autoencoder(signal, { codeSize })
    const mse = reshape(mean(flatten(square(subtract(made.reconstruction, signal)))), [])
    return { ...made, mse, ...withLoss(mse, made.reconstruction, signal, own) }
  },
}
