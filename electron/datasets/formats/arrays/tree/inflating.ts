// Unpacks zlib data piece by piece. Node's own calls are asynchronous or hold the whole result, and fflate is several times
// slower, so this drives the handle under Node's stream, as pngjs and minizlib do.
import { constants, createInflate, createInflateRaw, type Inflate } from 'node:zlib'
import { InputError } from '#shared/errors'
import type { ReadBytes, Spill } from './bytes'

const INPUT_BYTES = 2 ** 16
const BLOCK_BYTES = 2 ** 20
/** Names and shapes come first, so they are read without unpacking the rest. */
const HEAD_BYTES = 2 ** 15

type Span = [bytes: Uint8Array, offset: number, length: number]
interface Driven extends Inflate {
  _handle: { writeSync(flush: number, ...spans: [...Span, ...Span]): void }
  /** After a write: the room that is left in the output, and the input that is left. */
  _writeState: Uint32Array
}

export interface Packed {
  place: string
  read: ReadBytes
  start: number
  size: number
  /** Without zlib's header and checksum, as in a zip file. */
  isRaw?: boolean
}

interface Stream {
  position: number
  /** Moves on to `position` and fills `target`. */
  take: ReadBytes
  /** Checks that nothing is left, and the checksum. */
  finish: () => void
  close: () => void
}

function openStream({ place, read, start, size, isRaw }: Packed): Stream {
  const inflate = (isRaw ? createInflateRaw() : createInflate()) as Driven
  // A failure shows at once in `errored`.
  inflate.on('error', () => {})
  const input = new Uint8Array(Math.min(size, INPUT_BYTES))
  let fed = 0
  let pending = input.subarray(0, 0)
  const damaged = (why: string, cause?: Error): InputError =>
    new InputError(`${place}: the compressed data is damaged (${why}). Copy or save the file again.`, { cause })

  /** Returns how much it filled, which is less only at the end. */
  function fill(target: Uint8Array): number {
    let filled = 0
    while (filled < target.length) {
      if (pending.length === 0 && fed < size) {
        pending = input.subarray(0, Math.min(input.length, size - fed))
        read(pending, start + fed)
        fed += pending.length
      }
      const flush = fed < size ? constants.Z_NO_FLUSH : constants.Z_FINISH
      if (!inflate.errored) {
        inflate._handle.writeSync(flush, pending, 0, pending.length, target, filled, target.length - filled)
      }
      if (inflate.errored) throw damaged(inflate.errored.message, inflate.errored)
      const [room, left] = inflate._writeState
      pending = pending.subarray(pending.length - left)
      filled = target.length - room
      if (room > 0 && (left > 0 || fed === size)) break
    }
    return filled
  }

  function next(target: Uint8Array): void {
    if (fill(target) < target.length) throw damaged('it is shorter than it claims')
    stream.position += target.length
  }
  const stream: Stream = {
    position: 0,
    take(target, position) {
      const skipped = new Uint8Array(Math.min(BLOCK_BYTES, position - stream.position))
      while (stream.position < position) next(skipped.subarray(0, position - stream.position))
      next(target)
    },
    finish() {
      // Some writers pad to eight bytes.
      if (fill(new Uint8Array(8)) === 8) throw damaged('it is longer than it claims')
    },
    close: () => inflate.close(),
  }
  return stream
}

/** No fault of the file: more would have to be unpacked than a quick look allows. */
export class TooFarToLook extends Error {}

export interface Inflater {
  /** The first bytes of the content. */
  head: (packed: Packed, length: number) => Uint8Array
  /** The content, which claims to have `size` bytes. */
  content: (packed: Packed, size: number) => ReadBytes
  close: () => void
}

/** Large content goes to `spill`. Without one nothing is written, and a read before the last starts again. */
export function inflater(spill?: Spill, mostSkipped = Infinity): Inflater {
  let skipped = 0
  let open: { packed: Packed; stream: Stream } | undefined
  function streamed(packed: Packed, size: number, target: Uint8Array, position: number): void {
    if (open?.packed !== packed || open.stream.position > position) {
      open?.stream.close()
      open = { packed, stream: openStream(packed) }
    }
    skipped += position - open.stream.position
    if (skipped > mostSkipped) throw new TooFarToLook()
    open.stream.take(target, position)
    if (position + target.length === size) open.stream.finish()
  }

  function unpack(packed: Packed, size: number, { reserve }: Spill): ReadBytes {
    const { read, write } = reserve(size)
    const block = new Uint8Array(Math.min(size, BLOCK_BYTES))
    for (let position = 0; position < size; position += block.length) {
      const part = block.subarray(0, size - position)
      streamed(packed, size, part, position)
      write(part, position)
    }
    return read
  }

  return {
    head(packed, length) {
      const head = new Uint8Array(length)
      streamed(packed, Infinity, head, 0)
      return head
    },
    content(packed, size) {
      let unpacked: ReadBytes | undefined
      let isChecked = false
      return (target, position) => {
        if (spill && position + target.length > HEAD_BYTES) unpacked ??= unpack(packed, size, spill)
        if (unpacked) return unpacked(target, position)
        streamed(packed, size, target, position)
        // Only the checksum at the end shows a changed bit.
        if (!isChecked && size <= HEAD_BYTES) streamed(packed, size, new Uint8Array(), size)
        isChecked = true
      }
    },
    close: () => open?.stream.close(),
  }
}
