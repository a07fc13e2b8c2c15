// TensorBoard's event files: protocol buffers in TFRecord frames, each a length and the bytes, both with a checksum.
import { closeSync } from 'node:fs'
import crc32c from 'crc-32/crc32c.js'
import protobuf from 'protobufjs'
import { InputError } from '#shared/errors'
import { formatBytes, formatCount } from '#shared/format'
import { LIMITS } from '#shared/limits'
import { openFile, readAt } from '../files/disk'

/** Only the fields that carry scalars. A reader passes over the rest. */
const EVENT = protobuf
  .parse(
    `syntax = "proto2";
    message Event {
      optional double wallTime = 1; optional int64 step = 2; optional string fileVersion = 3;
      optional Summary summary = 5; optional SessionLog sessionLog = 7;
    }
    message SessionLog { optional int32 status = 1; }
    message Summary { repeated Value values = 1; }
    message Value {
      optional string tag = 1; optional float simple = 2; optional Tensor tensor = 8; optional Metadata metadata = 9;
    }
    message Metadata { optional Plugin plugin = 1; }
    message Plugin { optional string name = 1; }
    message Tensor {
      optional int32 type = 1; optional bytes content = 4;
      repeated float floats = 5; repeated double doubles = 6; repeated int32 ints = 7; repeated int64 longs = 10;
    }`,
  )
  .root.lookupType('Event')

/** A 64-bit integer, as an object whose text is its value. */
type Long = number | { toString(): string }

interface Tensor extends Record<'floats' | 'doubles' | 'ints' | 'longs', Long[]> {
  type: number
  content: Uint8Array
}

interface RawEvent {
  wallTime: number
  step: Long
  sessionLog: { status: number } | null
  summary: {
    values: {
      tag: string
      simple: number
      tensor: Tensor | null
      metadata: { plugin: { name: string } | null } | null
    }[]
  } | null
}

export interface EventListener {
  scalar(tag: string, step: number, wallTime: number, value: number): void
  /** The program began again at this step, and what it had logged from there on no longer counts. */
  restart(step: number): void
  /** Something that is not a scalar, such as an image or a histogram. */
  other(tag: string): void
}

const SESSION_START = 1
const HEADER_BYTES = 12
const CHECKSUM_BYTES = 4
const BLOCK_BYTES = 2 ** 22
/** TensorFlow's numbers for the types that a scalar comes in, and how to read each. */
const SCALAR_READERS: Partial<Record<number, [bytes: number, read: (view: DataView) => number]>> = {
  1: [4, (view) => view.getFloat32(0, true)],
  2: [8, (view) => view.getFloat64(0, true)],
  3: [4, (view) => view.getInt32(0, true)],
  9: [8, (view) => Number(view.getBigInt64(0, true))],
}

function checksum(bytes: Uint8Array): number {
  const crc = crc32c.buf(bytes)
  return (((crc >>> 15) | (crc << 17)) + 0xa282ead8) >>> 0
}

function scalarOf({ type, content, floats, doubles, ints, longs }: Tensor): number | undefined {
  const [bytes, read] = SCALAR_READERS[type] ?? []
  if (read && content.length === bytes) return read(new DataView(content.buffer, content.byteOffset))
  const listed = [...floats, ...doubles, ...ints, ...longs]
  return listed.length === 1 ? Number(listed[0]) : undefined
}

/** Returns why it stopped short of the end, if it did. A file that is still being written often ends mid-record. */
function readRecords(path: string, take: (record: Buffer) => void, isDone: () => boolean): string | undefined {
  const { descriptor, size } = openFile(path)
  let block = Buffer.alloc(0)
  let blockStart = 0
  const bytesAt = (position: number, length: number): Buffer => {
    if (position + length > blockStart + block.length) {
      block = Buffer.alloc(Math.min(size - position, Math.max(length, BLOCK_BYTES)))
      blockStart = position
      readAt(descriptor, block, position)
    }
    return block.subarray(position - blockStart, position - blockStart + length)
  }
  try {
    for (let position = 0; position < size && !isDone();) {
      const at = (): string => `at byte ${formatCount(position)}`
      if (position + HEADER_BYTES > size) return `it is cut short ${at()}`
      const header = bytesAt(position, HEADER_BYTES)
      if (checksum(header.subarray(0, 8)) !== header.readUInt32LE(8)) {
        if (position === 0) throw new InputError(`${path}: this is not a TensorBoard event file.`)
        return `it is damaged ${at()}`
      }
      const length = Number(header.readBigUInt64LE(0))
      if (position + HEADER_BYTES + length + CHECKSUM_BYTES > size) return `it is cut short ${at()}`
      if (length > LIMITS.eventBytes) {
        throw new InputError(`${path}, ${at()}: an event may be up to ${formatBytes(LIMITS.eventBytes)}.`)
      }
      const body = bytesAt(position + HEADER_BYTES, length + CHECKSUM_BYTES)
      if (checksum(body.subarray(0, length)) !== body.readUInt32LE(length)) return `it is damaged ${at()}`
      take(body.subarray(0, length))
      position += HEADER_BYTES + body.length
    }
    return undefined
  } finally {
    closeSync(descriptor)
  }
}

function decode(path: string, record: Buffer): RawEvent {
  try {
    return EVENT.decode(record) as unknown as RawEvent
  } catch (error) {
    throw new InputError(`${path}: this is a TFRecord file, but its records are not TensorBoard events.`, {
      cause: error,
    })
  }
}

/** PyTorch writes a scalar as a plain float, and Keras as a tensor that is marked for the scalars plugin. */
export function readEventFile(
  path: string,
  listener: EventListener,
  isDone = (): boolean => false,
): string | undefined {
  // Some writers mark only a tag's first value.
  const plugins = new Map<string, string>()
  return readRecords(
    path,
    (record) => {
      const { wallTime, step, summary, sessionLog } = decode(path, record)
      if (sessionLog?.status === SESSION_START) listener.restart(Number(step))
      for (const entry of summary?.values ?? []) {
        const { tag, simple, tensor, metadata } = entry
        if (metadata?.plugin) plugins.set(tag, metadata.plugin.name)
        const ofTensor = tensor && plugins.get(tag) === 'scalars' ? scalarOf(tensor) : undefined
        const value = Object.hasOwn(entry, 'simple') ? simple : ofTensor
        if (value === undefined) listener.other(tag)
        else listener.scalar(tag, Number(step), wallTime, value)
      }
    },
    isDone,
  )
}

function frame(event: object): Buffer {
  const body = EVENT.encode(event).finish()
  const framed = Buffer.alloc(HEADER_BYTES + body.length + CHECKSUM_BYTES)
  framed.writeUInt32LE(body.length, 0)
  framed.writeUInt32LE(checksum(framed.subarray(0, 8)), 8)
  framed.set(body, HEADER_BYTES)
  framed.writeUInt32LE(checksum(body), HEADER_BYTES + body.length)
  return framed
}

/** Version 2 tells TensorBoard that a step which goes back is no restart. */
export const firstEvent = (wallTime: number): Buffer => frame({ wallTime, fileVersion: 'brain.Event:2' })

export const scalarEvent = (tag: string, step: number, wallTime: number, simple: number): Buffer =>
  frame({ wallTime, step, summary: { values: [{ tag, simple }] } })
