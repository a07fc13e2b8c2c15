// What a trainer asks of a GPU. It is all plain data, since the GPU may be held by another process.
import type { Adapter } from '#shared/api/adapters'

/** Part of a buffer, counted in float32 values. */
export interface Region {
  buffer: number
  offset: number
  size: number
}

export interface Dispatch {
  shader: number
  /** From binding 1 on. */
  regions: Region[]
  /** The uniform at binding 0. The first two are the number of workgroups, and that of the first. */
  parameters: number[]
}

export interface Write {
  region: Region
  values: Float32Array
}

/** What every adapter allows. The same plans then serve them all. */
export const COMMON_LIMITS = { storageBindings: 8, invocations: 256, offsetBytes: 256 }

/** Dawn would check every index and clear all workgroup memory, as a browser must. Our kernels guard their own reads. */
export const DAWN_TOGGLES = 'disable_robustness,disable_workgroup_init'

/** Workgroups are laid out in rows of this many, since one axis holds no more than 65,535. */
export const GROUPS_IN_A_ROW = 2 ** 15

export interface Opened {
  adapter: Adapter
  /** The most values that a shader can be given in one binding. */
  largestTensor: number
}

export interface Loading {
  /** New ones, filled with zeros. One that has the number of another replaces it. */
  buffers: { id: number; size: number }[]
  /** The label names a shader in errors and profiles. */
  shaders: { id: number; label: string; code: string }[]
  /** Each list of dispatches is submitted by itself. */
  program?: { id: number; submissions: Dispatch[][] }
  /** Programs that will not run again. */
  forget?: number[]
}

/** In this order. */
export interface Exchange {
  writes: Write[]
  program?: number
  reads: Region[]
}

/** Each call must have answered before the next is made. */
export interface GpuCalls {
  /** The fastest first. */
  adapters(this: void): Promise<Adapter[]>
  open(this: void, name: string): Promise<Opened>
  load(this: void, loading: Loading): Promise<void>
  run(this: void, exchange: Exchange): Promise<Float32Array[]>
}

/** A call on its way to another process, which answers with an `Outcome`. */
export interface Request {
  name: keyof GpuCalls
  input?: unknown
}

export interface Connection extends GpuCalls {
  close(this: void): void
}

/** Begins the message of the error that an allocation fails with. */
export const OUT_OF_MEMORY = 'The GPU is out of memory.'

export const lossMessage = (cause: string): string =>
  `The GPU was lost, as happens when its driver is reset or updated, or the machine sleeps. Resume the run to go on from its last checkpoint. The cause given was: ${cause}`
