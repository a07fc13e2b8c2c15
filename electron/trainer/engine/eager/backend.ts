import util from 'node:util'
import type * as tfjs from '@tensorflow/tfjs'
import type { Binding } from '../binding'

export type Tf = typeof tfjs

/**
 * TF.js on the native library or, given none, on its JavaScript back end. It is loaded late because the traced path
 * does without it, and piecemeal because the package's entry point only looks for a binding in its own folder.
 */
export async function loadTfjs(binding: Binding | null): Promise<Tf> {
  const { tf, loadNodeBackend } = (await import('./tfjs.cjs')).default
  // Silences the advice to install the package that we load by hand.
  tf.env().set('PROD', true)
  if (binding && !tf.findBackendFactory('tensorflow')) {
    // TF.js calls these two, which Node 23 removed.
    Object.assign(util, {
      isArray: Array.isArray,
      isNullOrUndefined: (value: unknown) => value === null || value === undefined,
    })
    const Backend = loadNodeBackend()
    tf.registerBackend('tensorflow', () => new Backend(binding, '@tensorflow/tfjs-node-gpu'))
  }
  // Left alone, TF.js would go on with another back end, and say nothing.
  const name = binding ? 'tensorflow' : 'cpu'
  if (!(await tf.setBackend(name))) throw new Error(`TF.js could not start its ${name} back end.`)
  return tf
}
