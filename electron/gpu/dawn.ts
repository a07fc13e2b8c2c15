// WebGPU under plain Node. Electron cannot use this addon: it forbids the buffers in which results come back.
import { DAWN_TOGGLES, type Connection } from './calls'
import { serve } from './serve'

/** Kept, since Dawn frees its devices along with it. */
let gpu: GPU | undefined

export async function connectToDawn(): Promise<Connection> {
  if (!gpu) {
    const { create, globals } = await import('webgpu')
    Object.assign(globalThis, globals)
    gpu = create([`enable-dawn-features=${DAWN_TOGGLES}`])
  }
  return serve(gpu)
}
