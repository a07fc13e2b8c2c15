// The binding passes on TensorFlow's words but not its status code, so a lack of memory is told by those.
import { messageOf } from '#shared/errors'
import type { Settings } from '#shared/experiment/schema'
import { kindFactsOf } from '#shared/tasks/index'

/** Of the allocator, compiled kernels, a copy to a card, cuDNN's workspace, and WebGPU. */
const WORDS =
  /OOM when allocating|out[ _]of[ _]memory|failed to allocate|Dst tensor is not initialized|RESOURCE_EXHAUSTED|bad_alloc/i

export const isOutOfMemory = (error: unknown): boolean => WORDS.test(messageOf(error))

export function outOfMemoryMessage({ task, train: { batch } }: Settings, error: unknown): string {
  if (batch === undefined) return 'The trainer ran out of memory. Resume the run once other programs have freed some.'
  // The CPU's pool is named bfc_cpu_allocator_for_gpu.
  const where = /(?<!_for_)GPU|CUDA|cuDNN|Dst tensor/i.test(messageOf(error)) ? 'The GPU' : 'The trainer'
  const smaller = `a smaller ${kindFactsOf({ task }).sizeSetting ?? 'model'}`
  const advice = batch > 1 ? `train.batch: ${2 ** Math.ceil(Math.log2(batch) - 1)}, or with ${smaller}` : smaller
  return `${where} ran out of memory with a batch of ${batch}. Start again with ${advice}. If another program held the memory, resume the run once it is free. The cause given was: ${messageOf(error).split('\n')[0].slice(0, 300)}`
}
