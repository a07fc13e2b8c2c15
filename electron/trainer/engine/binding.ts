import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { messageOf } from '#shared/errors'

export const DataType = { float: 1, int32: 3, bool: 10 } as const

export interface TensorInfo {
  id: number
}

/** The part of tfjs-node-gpu's native binding that we call. */
export interface Binding {
  TF_Version: string
  isUsingGpuDevice(): boolean
  createTensor(shape: readonly number[], type: number, values: Float32Array): number
  deleteTensor(id: number): void
  tensorDataSync(id: number): Float32Array
  loadSavedModel(folder: string, tags: string): number
  runSavedModel(model: number, inputs: readonly number[], feeds: string, fetches: string): TensorInfo[]
  deleteSavedModel(model: number): void
}

/** Windows does not say which library it missed. Those of C++ are the ones that TensorFlow needs and does not bring. */
export function whyNotLoaded(error: unknown, { SystemRoot } = process.env): string {
  const lacksRuntime = SystemRoot !== undefined && !existsSync(join(SystemRoot, 'System32', 'msvcp140_1.dll'))
  const advice = " TensorFlow needs Microsoft's Visual C++ Redistributable for x64, which is not installed."
  return messageOf(error) + (lacksRuntime ? advice : '')
}

const loaded = new Map<string, Binding>()

export function loadBinding(file: string): Binding {
  let binding = loaded.get(file)
  if (!binding) {
    const addon = { exports: {} }
    try {
      process.dlopen(addon, file)
    } catch (error) {
      throw new Error(whyNotLoaded(error), { cause: error })
    }
    binding = addon.exports as Binding
    loaded.set(file, binding)
  }
  return binding
}
