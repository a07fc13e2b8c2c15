// The kernels in plain TypeScript: what the C++ is tested against, and what runs where that could not be compiled.
import type { Kernels } from '../kernels'
import { measureColumns, scaleColumns } from './columns'
import { hydra } from './hydra'
import { addProduct } from './products'
import { quantiles } from './quantiles'
import { rocket, rocketQuantiles } from './rocket'
import { shapelets } from './shapelets'
import { covariances, mapSymmetric } from './symmetric'
import { growTrees } from './trees'

export const referenceKernels: Kernels = {
  rocketQuantiles,
  rocket,
  hydra,
  shapelets,
  quantiles,
  measureColumns,
  scaleColumns,
  addProduct,
  covariances,
  mapSymmetric,
  growTrees,
}
