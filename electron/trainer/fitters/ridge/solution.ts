import type { Matrix } from '../../kernels/matrix'
import type { Scaling } from './scaling'

export interface Solution extends Scaling {
  /** [features, outputs]. */
  weights: Float32Array
  intercepts: Float32Array
  penalty: number
  inner: Matrix
}
