// Loads h5wasm and tames it. Left alone, it prints failures instead of throwing them, returns what memory held
// after a failed read, and opens any file that another one points to.
import type * as H5 from 'h5wasm/node'

export interface Library {
  h5: typeof H5
  /** Throws what HDF5 reports during `work`, which may open no file but `path`. */
  run: <Value>(work: () => Value, path?: string) => Value
}

export class OtherFileError extends Error {}

interface FileSystem {
  open: (path: string, ...rest: unknown[]) => unknown
  write: (stream: { fd: number }, heap: Int8Array, offset: number, length: number, ...rest: unknown[]) => number
  ErrnoError: new (code: number) => Error
}
const STDOUT = 1
const STDERR = 2
/** Emscripten's own number. */
const EACCES = 2

/** HDF5 prints a stack of calls, in which the deepest has the cause. */
function failureIn(printed: string): Error | undefined {
  // h5wasm fails to change the byte order of an enum, and then reads it all the same.
  const first = printed.split('HDF5-DIAG').find((stack) => stack.includes('#000') && !stack.includes('H5Tset_order'))
  if (!first) return undefined
  const cause = [...first.matchAll(/#\d+: .*?\(\): (.*)/g)].at(-1)?.[1] ?? 'unknown cause'
  const error = new Error(cause.split(/[:,]/)[0].trim())
  return printed.includes('No space left') ? Object.assign(error, { code: 'ENOSPC' }) : error
}

async function load(): Promise<Library> {
  const h5 = await import('h5wasm/node')
  const files = (await h5.ready).FS as unknown as FileSystem
  const { open, write } = files
  const state = { printed: '', allowed: undefined as string | undefined, wasRefused: false }

  files.write = (stream, heap, offset, length, ...rest) => {
    if (stream.fd !== STDOUT && stream.fd !== STDERR) return write(stream, heap, offset, length, ...rest)
    if (state.printed.length < 2 ** 16) state.printed += Buffer.from(heap.buffer, offset, length).toString()
    return length
  }
  files.open = (path, ...rest) => {
    if (path === state.allowed) return open(path, ...rest)
    state.wasRefused = true
    throw new files.ErrnoError(EACCES)
  }

  function run<Value>(work: () => Value, path?: string): Value {
    Object.assign(state, { printed: '', allowed: path, wasRefused: false })
    const check = (): void => {
      const failure = failureIn(state.printed)
      // When a file will not open, HDF5 looks for plugins, which is no fault of the file.
      if (failure) throw state.wasRefused && !path ? new OtherFileError() : failure
    }
    let value: Value
    try {
      value = work()
    } catch (error) {
      check()
      throw error
    }
    check()
    return value
  }
  return { h5, run }
}

let loading: Promise<Library> | undefined
export const loadHdf5 = (): Promise<Library> => (loading ??= load())

export interface Slab {
  /** A view that holds until the next call into HDF5, whose memory may move. */
  bytes(start: number, length: number): Uint8Array
  /** To or from the part of a dataset that starts at `offset` and has the shape `count`. */
  transfer(way: 'get' | 'set', dataset: H5.Dataset, offset: number[], count: number[]): void
  free(): void
}

/** Memory inside HDF5, used in place to save the copies that h5wasm's slices make. */
export function allocateSlab({ h5: { Module }, run }: Library, size: number): Slab {
  const pointer = Module._malloc(size)
  if (pointer === 0) throw new Error('there is not enough memory')
  return {
    bytes: (start, length) => Module.HEAPU8.subarray(pointer + start, pointer + start + length),
    transfer(way, { file_id, path }, offset, count) {
      // A scalar has no parts.
      const lengths = count.length > 0 ? count.map(BigInt) : null
      const starts = offset.map(BigInt)
      const steps = count.map(() => 1n)
      const status = run(() => Module[`${way}_dataset_data`](file_id, path, lengths, starts, steps, BigInt(pointer)))
      if (status < 0) throw new Error('unknown cause')
    },
    free: () => Module._free(pointer),
  }
}
