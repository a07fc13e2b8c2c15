import type * as tfjs from '@tensorflow/tfjs'
import type { Binding } from '../binding'

declare const loaded: {
  tf: typeof tfjs
  loadNodeBackend: () => new (binding: Binding, packageName: string) => tfjs.KernelBackend
}
export = loaded
