// What users' code imports as 'foldwise': the very layers and ops of the built-in models.
import type * as Declared from '../../../types/foldwise'
import * as arithmetic from '../engine/arithmetic'
import * as all from '../engine/ops'
import { batchNorm, channelsLast, dense, flatten, lastStep, lstm } from '../nn/layers'
import { across } from '../nn/planes'
import { along, over } from '../nn/sliding'
import { through } from '../nn/volumes'

const { relu, tanh, softmax, concat, reshape, transpose, slice, crossEntropy, dropout, globalAveragePool } = all
const { relu6, elu, sigmoid, exp, log, sqrt, square, abs, plus, subtract, multiply, divide, sum, mean, logSoftmax } =
  arithmetic

export const library: typeof Declared = {
  along,
  over,
  across,
  through,
  nn: { channelsLast, flatten, globalAveragePool, dense, batchNorm, dropout, lstm, lastStep },
  ops: {
    ...{ relu, relu6, elu, tanh, sigmoid, exp, log, sqrt, square, abs, add: plus, subtract, multiply, divide },
    ...{ sum, mean, softmax, logSoftmax, concat, reshape, transpose, slice, crossEntropy },
  },
}
