import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { DataType, type Binding } from '../binding'
import type { Shape } from '../ir'
import type { GraphNode, Ref } from './builder'
import { encodeSavedModel, SERVING_TAG } from './saved-model'

export interface Feed {
  ref: Ref
  shape: Shape
  values: Float32Array
}

const withIndex = (ref: Ref): Ref => (ref.includes(':') ? ref : `${ref}:0`)

let scratch = new Float32Array()

/**
 * TensorFlow borrows an aligned array, and may later release it from a thread that must not call into Node.
 * It copies a misaligned one at once, so one buffer serves all.
 */
function misaligned(values: Float32Array): Float32Array {
  if (values.byteOffset % 8 === 4) return values
  if (scratch.length <= values.length) scratch = new Float32Array(values.length + 1)
  scratch.set(values, 1)
  return scratch.subarray(1, 1 + values.length)
}

/** A graph loaded into TensorFlow. A run computes only what its fetches depend on. */
export class Session {
  private readonly model: number

  /** From nodes, or from the bytes of a saved_model.pb. */
  constructor(
    private readonly binding: Binding,
    graph: readonly GraphNode[] | Uint8Array,
  ) {
    const folder = mkdtempSync(join(tmpdir(), 'foldwise-graph-'))
    try {
      writeFileSync(join(folder, 'saved_model.pb'), graph instanceof Uint8Array ? graph : encodeSavedModel(graph))
      this.model = binding.loadSavedModel(folder, SERVING_TAG)
    } finally {
      rmSync(folder, { recursive: true, force: true })
    }
  }

  run(feeds: readonly Feed[], fetches: readonly Ref[]): Float32Array[] {
    const { binding } = this
    const held: number[] = []
    try {
      for (const { shape, values } of feeds) held.push(binding.createTensor(shape, DataType.float, misaligned(values)))
      const feedNames = feeds.map(({ ref }) => withIndex(ref)).join()
      const results = binding.runSavedModel(this.model, held, feedNames, fetches.map(withIndex).join())
      held.push(...results.map(({ id }) => id))
      return results.map(({ id }) => binding.tensorDataSync(id))
    } finally {
      for (const id of held) binding.deleteTensor(id)
    }
  }

  close(): void {
    this.binding.deleteSavedModel(this.model)
  }
}
