// The trainer's side of a GPU: which buffers, shaders and programs are there, and moving values to and from it.
import { sum } from '#shared/arrays'
import { formatBytes } from '#shared/format'
import type { Exchange, Loading, Region, Write } from '../../../gpu/calls'
import type { Gpu } from '../../../gpu/connect'
import { scratchNumber } from './layout'
import type { Program } from './program'
import { inSubmissions } from './submissions'

/** In values. A message between Chromium's processes has a limit, and so has a buffer to read from. */
const MOST_AT_ONCE = 2 ** 23
/** Batches of text differ in size, so a scratch buffer that had to grow is given room for the next. */
const ROOM_TO_GROW = 1.25

/** What has been asked of the GPU so far. */
export interface Traffic {
  submissions: number
  dispatches: number
  readbacks: number
  bytesSent: number
  bytesRead: number
  /** The sizes of all that the dispatches bind, which is the least that they move in the GPU's memory. */
  bytesBound: number
}

const bytesOf = (regions: readonly Region[]): number => 4 * sum(regions.map(({ size }) => size))

/** Cuts regions up, and groups the pieces so that each group is small enough. There is always a group. */
function inGroups(regions: readonly Region[]): { index: number; start: number; piece: Region }[][] {
  const groups: ReturnType<typeof inGroups> = [[]]
  let room = MOST_AT_ONCE
  regions.forEach(({ buffer, offset, size }, index) => {
    for (let start = 0; start < size;) {
      if (room === 0) {
        groups.push([])
        room = MOST_AT_ONCE
      }
      const piece = { buffer, offset: offset + start, size: Math.min(room, size - start) }
      groups[groups.length - 1].push({ index, start, piece })
      start += piece.size
      room -= piece.size
    }
  })
  return groups
}

export interface Loaded {
  id: number
  submissions: number
  dispatches: number
  bytesBound: number
}

export class Session {
  readonly traffic: Traffic = { submissions: 0, dispatches: 0, readbacks: 0, bytesSent: 0, bytesRead: 0, bytesBound: 0 }
  /** Of one submission, in place of the usual. */
  mostWork: number | undefined
  private readonly shaders = new Map<string, number>()
  /** Of each buffer, by its number. */
  private readonly sizes = new Map<number, number>()
  private lastId = 0
  /** Sent with the next call. */
  private pending: Required<Omit<Loading, 'program'>> & { writes: Write[] } = nothingPending()

  constructor(private readonly gpu: Gpu) {}

  get bytesHeld(): number {
    return 4 * sum(this.sizes.values())
  }

  /** The number of a new buffer of zeros. */
  readonly allocate = (size: number): number => this.addBuffer(++this.lastId, size)

  /** A new buffer with these values. */
  upload(values: Float32Array): Region {
    const region = { buffer: this.allocate(values.length), offset: 0, size: values.length }
    this.pending.writes.push({ region, values })
    return region
  }

  async load({ dispatches, scratch }: Program): Promise<Loaded> {
    scratch.forEach((size, index) => {
      const had = this.sizes.get(scratchNumber(index))
      if (had !== undefined && had >= size) return
      const roomy = Math.min(Math.ceil(ROOM_TO_GROW * (had ?? 0)), this.gpu.largestTensor)
      this.addBuffer(scratchNumber(index), Math.max(size, roomy))
    })
    const id = ++this.lastId
    const submissions = inSubmissions(dispatches, this.mostWork).map((own) =>
      own.map(({ label, code, regions, parameters }) => ({ shader: this.numberOf(label, code), regions, parameters })),
    )
    await this.flush({ id, submissions })
    const bytesBound = bytesOf(dispatches.flatMap(({ regions }) => regions))
    return { id, submissions: submissions.length, dispatches: submissions.flat().length, bytesBound }
  }

  forget({ id }: Loaded): void {
    this.pending.forget.push(id)
  }

  /** Writes, runs the program, and reads: in one submission, unless there is very much to move or to do. */
  async run(writes: readonly Write[], program: Loaded | undefined, reads: readonly Region[]): Promise<Float32Array[]> {
    if (this.pending.buffers.length > 0) await this.flush()
    const all = [...this.pending.writes.splice(0), ...writes]
    const sent = inGroups(all.map(({ region }) => region)).map((group) =>
      group.map(({ index, start, piece }) => ({
        region: piece,
        values: all[index].values.subarray(start, start + piece.size),
      })),
    )
    for (const group of sent.slice(0, -1)) await this.exchange({ writes: group, reads: [] })
    const found = reads.map(({ size }) => new Float32Array(size))
    for (const [turn, group] of inGroups(reads).entries()) {
      const work = turn === 0 ? { writes: sent[sent.length - 1], program: program?.id } : { writes: [] }
      const pieces = await this.exchange({ ...work, reads: group.map(({ piece }) => piece) })
      group.forEach(({ index, start }, at) => found[index].set(pieces[at], start))
    }
    this.traffic.submissions += Math.max(0, (program?.submissions ?? 0) - 1)
    this.traffic.dispatches += program?.dispatches ?? 0
    this.traffic.bytesBound += program?.bytesBound ?? 0
    return found
  }

  private exchange(exchange: Exchange): Promise<Float32Array[]> {
    const { traffic } = this
    traffic.submissions++
    traffic.readbacks += Number(exchange.reads.length > 0)
    traffic.bytesSent += bytesOf(exchange.writes.map(({ region }) => region))
    traffic.bytesRead += bytesOf(exchange.reads)
    return this.gpu.run(exchange)
  }

  private flush(program?: Loading['program']): Promise<void> {
    const { writes, ...loading } = this.pending
    this.pending = { ...nothingPending(), writes }
    return this.gpu.load({ ...loading, program })
  }

  private addBuffer(id: number, size: number): number {
    const { largestTensor, adapter } = this.gpu
    if (size > largestTensor) {
      throw new Error(
        `A tensor of ${formatBytes(4 * size)} is too large for ${adapter.name}, which allows ${formatBytes(4 * largestTensor)}. Start again with a smaller train.batch or model, or with runtime.backend: tensorflow.`,
      )
    }
    this.pending.buffers.push({ id, size })
    this.sizes.set(id, size)
    return id
  }

  private numberOf(label: string, code: string): number {
    let id = this.shaders.get(code)
    if (id === undefined) {
      this.shaders.set(code, (id = this.shaders.size))
      this.pending.shaders.push({ id, label, code })
    }
    return id
  }
}

function nothingPending(): Session['pending'] {
  return { buffers: [], shaders: [], forget: [], writes: [] }
}
