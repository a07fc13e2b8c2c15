// The ops on rows of tokens as plain TF.js calls.
import type { Tensor } from '@tensorflow/tfjs'
import type { Rule } from './evaluation'

export const sequenceRules: { [Op in 'rowsOf' | 'oneHot' | 'recurrence']: Rule<Op> } = {
  rowsOf: ({ tf }, [table, indices]) => tf.gather(table, tf.cast(indices, 'int32')),

  oneHot({ tf }, [indices], { shape: [, size] }) {
    const values = new Float32Array(indices.size * size)
    indices.dataSync().forEach((index, row) => (values[row * size + index] = 1))
    return tf.tensor(values, [indices.size, size])
  },

  recurrence({ tf }, [x, kernel, recurrentKernel, bias, ...rest], { shape: [, units] }) {
    const counts = [...rest[rest.length - 1].dataSync()].filter((count) => count > 0)
    const columns = (all: Tensor, part: number): Tensor => tf.slice(all, [0, part * units], [-1, units])
    const driven = tf.add(tf.matMul(x, kernel), bias)
    const isGated = kernel.shape[1] !== units
    let state = rest.length > 1 ? rest[0] : tf.zeros([counts[0], units])
    let first = 0
    const all = counts.map((count) => {
      const own = tf.slice(driven, (first += count) - count, count)
      const before = tf.slice(state, 0, count)
      const total = (part: number, from: Tensor): Tensor =>
        tf.add(columns(own, part), tf.matMul(from, columns(recurrentKernel, part)))
      if (!isGated) return (state = tf.tanh(total(0, before)))
      const [reset, update] = [0, 1].map((part) => tf.sigmoid(total(part, before)))
      return (state = tf.add(before, tf.mul(update, tf.sub(tf.tanh(total(2, tf.mul(reset, before))), before))))
    })
    return tf.concat(all)
  },
}
