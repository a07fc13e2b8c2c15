// Holds a WebGPU device with its buffers and pipelines, and runs programs on it. It needs neither Node nor a page.
import { sum } from '#shared/arrays'
import { lookUp } from '#shared/errors'
import {
  COMMON_LIMITS,
  GROUPS_IN_A_ROW,
  lossMessage,
  OUT_OF_MEMORY,
  type Dispatch,
  type Exchange,
  type Loading,
  type Region,
} from './calls'

const BYTES = Float32Array.BYTES_PER_ELEMENT
const PARAMETER_BYTES = COMMON_LIMITS.offsetBytes
const ERROR_FILTERS = ['validation', 'internal', 'out-of-memory'] as const

interface Program {
  submissions: Dispatch[][]
  parameters: GPUBuffer
  /** Made at first use, and again after a buffer has been replaced. */
  bindGroups?: Map<Dispatch, GPUBindGroup>
}

/** Shaders may read a tensor four values at a time. */
const boundBytes = (size: number): number => 4 * BYTES * Math.max(1, Math.ceil(size / 4))

export class Executor {
  private readonly buffers = new Map<number, GPUBuffer>()
  private readonly pipelines = new Map<number, { pipeline: GPUComputePipeline; layout: GPUBindGroupLayout }>()
  private readonly programs = new Map<number, Program>()
  private staging: GPUBuffer | undefined
  /** After any error the buffers cannot be trusted, so every later call fails with it too. */
  private fault: Error | undefined

  constructor(private readonly device: GPUDevice) {
    void device.lost.then(({ message }) => (this.fault ??= new Error(lossMessage(message))))
  }

  load({ buffers, shaders, program, forget = [] }: Loading): Promise<void> {
    return this.checked(async () => {
      for (const id of forget) {
        lookUp(this.programs, id).parameters.destroy()
        this.programs.delete(id)
      }
      for (const { id, size } of buffers) this.allocate(id, size)
      if (program) this.programs.set(program.id, this.withParameters(program.submissions))
      await Promise.all(shaders.map((shader) => this.compile(shader)))
    })
  }

  run({ writes, program, reads }: Exchange): Promise<Float32Array[]> {
    return this.checked(() => {
      const { queue } = this.device
      for (const { region, values } of writes) {
        queue.writeBuffer(lookUp(this.buffers, region.buffer), BYTES * region.offset, values)
      }
      const encoders = program === undefined ? [] : this.encode(lookUp(this.programs, program))
      if (encoders.length === 0) encoders.push(this.device.createCommandEncoder())
      const staging = this.stage(encoders[encoders.length - 1], reads)
      for (const encoder of encoders) queue.submit([encoder.finish()])
      return this.readBack(staging, reads)
    })
  }

  close(): void {
    this.device.destroy()
  }

  /** WebGPU skips what is faulty and goes on, so without this a failed step would give stale values. */
  private async checked<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.fault) throw this.fault
    const { device } = this
    for (const filter of ERROR_FILTERS) device.pushErrorScope(filter)
    const working = Promise.allSettled([(async () => work())()])
    const errors = await Promise.all(ERROR_FILTERS.map(() => device.popErrorScope().catch(() => null)))
    const [outcome] = await working
    this.fault ??= faultOf(errors.find(Boolean))
    if (outcome.status === 'fulfilled' && !this.fault) return outcome.value
    // A lost device fails what was pending, and may say why a moment later.
    await Promise.race([device.lost, new Promise((resolve) => setTimeout(resolve, 100))])
    throw this.fault ?? (outcome as PromiseRejectedResult).reason
  }

  private allocate(id: number, size: number): void {
    if (this.buffers.has(id)) {
      lookUp(this.buffers, id).destroy()
      for (const program of this.programs.values()) program.bindGroups = undefined
    }
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST
    this.buffers.set(id, this.device.createBuffer({ size: boundBytes(size), usage }))
  }

  private async compile({ id, label, code }: Loading['shaders'][number]): Promise<void> {
    const module = this.device.createShaderModule({ label, code })
    const pipeline = await this.device.createComputePipelineAsync({ label, layout: 'auto', compute: { module } })
    this.pipelines.set(id, { pipeline, layout: pipeline.getBindGroupLayout(0) })
  }

  private withParameters(submissions: Dispatch[][]): Program {
    const dispatches = submissions.flat()
    const stride = PARAMETER_BYTES / Uint32Array.BYTES_PER_ELEMENT
    const all = new Uint32Array(stride * Math.max(1, dispatches.length))
    dispatches.forEach(({ parameters }, index) => all.set(parameters, stride * index))
    const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST
    const parameters = this.device.createBuffer({ size: all.byteLength, usage })
    this.device.queue.writeBuffer(parameters, 0, all)
    return { submissions, parameters }
  }

  private bindGroupOf({ shader, regions }: Dispatch, parameters: GPUBuffer, index: number): GPUBindGroup {
    const resources = [
      { buffer: parameters, offset: PARAMETER_BYTES * index, size: PARAMETER_BYTES },
      ...regions.map(({ buffer, offset, size }) => ({
        buffer: lookUp(this.buffers, buffer),
        offset: BYTES * offset,
        size: boundBytes(size),
      })),
    ]
    return this.device.createBindGroup({
      layout: lookUp(this.pipelines, shader).layout,
      entries: resources.map((resource, binding) => ({ binding, resource })),
    })
  }

  private encode(program: Program): GPUCommandEncoder[] {
    const { submissions, parameters } = program
    const bindGroups = (program.bindGroups ??= new Map(
      submissions.flat().map((dispatch, index) => [dispatch, this.bindGroupOf(dispatch, parameters, index)]),
    ))
    return submissions.map((dispatches) => {
      const encoder = this.device.createCommandEncoder()
      const pass = encoder.beginComputePass()
      for (const dispatch of dispatches) {
        const [groups] = dispatch.parameters
        pass.setPipeline(lookUp(this.pipelines, dispatch.shader).pipeline)
        pass.setBindGroup(0, lookUp(bindGroups, dispatch))
        pass.dispatchWorkgroups(Math.min(groups, GROUPS_IN_A_ROW), Math.ceil(groups / GROUPS_IN_A_ROW))
      }
      pass.end()
      return encoder
    })
  }

  /** Copies the regions, one after the other, to a buffer that can be mapped. */
  private stage(encoder: GPUCommandEncoder, reads: readonly Region[]): GPUBuffer {
    const bytes = boundBytes(sum(reads.map(({ size }) => size)))
    if (!this.staging || this.staging.size < bytes) {
      this.staging?.destroy()
      this.staging = this.device.createBuffer({ size: bytes, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST })
    }
    let at = 0
    for (const { buffer, offset, size } of reads) {
      encoder.copyBufferToBuffer(lookUp(this.buffers, buffer), BYTES * offset, this.staging, BYTES * at, BYTES * size)
      at += size
    }
    return this.staging
  }

  private async readBack(staging: GPUBuffer, reads: readonly Region[]): Promise<Float32Array[]> {
    if (reads.length === 0) return []
    const bytes = boundBytes(sum(reads.map(({ size }) => size)))
    await staging.mapAsync(GPUMapMode.READ, 0, bytes)
    const all = new Float32Array(staging.getMappedRange(0, bytes))
    let end = 0
    const values = reads.map(({ size }) => all.slice(end, (end += size)))
    staging.unmap()
    return values
  }
}

function faultOf(error: GPUError | null | undefined): Error | undefined {
  if (!error) return undefined
  const what = error instanceof GPUOutOfMemoryError ? OUT_OF_MEMORY : 'The GPU refused a step.'
  return new Error(`${what} ${error.message}`)
}
