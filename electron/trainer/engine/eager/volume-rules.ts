// The ops on volumes as plain TF.js calls. Few of its kernels take five axes, so most work on a flatter view.
import type { Tensor, Tensor5D } from '@tensorflow/tfjs'
import { range } from '#shared/arrays'
import type { Tf } from './backend'
import type { Rule } from './evaluation'

const convolved = (tf: Tf, x: Tensor, kernel: Tensor): Tensor => tf.conv3d(x as Tensor5D, kernel as Tensor5D, 1, 'same')

export const volumeRules: { [Op in 'conv3d' | 'convTranspose3d' | 'groupNorm' | 'pad' | 'total']: Rule<Op> } = {
  conv3d: ({ tf }, [x, kernel]) => convolved(tf, x, kernel),

  // TF.js's own has no gradient.
  convTranspose3d({ tf }, [x, kernel], { shape }) {
    const [, , height, width, channels] = x.shape
    const spread = [channels, 2 * width * channels, 4 * height * width * channels].reduce(
      (own, run) =>
        tf.pad(tf.reshape(own, [-1, run]), [
          [0, 0],
          [0, run],
        ]),
      x,
    )
    const turned = tf.transpose(tf.reverse(tf.reshape(kernel, [27, -1, channels]), 0), [0, 2, 1])
    return convolved(tf, tf.reshape(spread, shape.with(4, channels)), tf.reshape(turned, [3, 3, 3, channels, -1]))
  },

  groupNorm({ tf }, [x, scale, offset], { attributes: { groups, epsilon } }) {
    const grouped = tf.reshape(x, [x.shape[0], -1, groups, scale.size / groups])
    const centred = tf.sub(grouped, tf.mean(grouped, [1, 3], true))
    const normal = tf.div(centred, tf.sqrt(tf.add(tf.mean(tf.square(centred), [1, 3], true), epsilon)))
    return tf.add(tf.mul(tf.reshape(normal, x.shape), scale), offset)
  },

  pad: ({ tf }, [x], { shape }) =>
    tf.pad(
      x,
      shape.map((size, axis) => [0, axis === 0 ? 0 : size - x.shape[axis]]),
    ),
  total: ({ tf }, [x], { shape }) => tf.sum(x, range(x.rank - shape.length)),
}
