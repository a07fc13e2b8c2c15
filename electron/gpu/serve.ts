// Answers a trainer's calls with one implementation of WebGPU: Dawn's under Node, or Chromium's in Electron.
import type { Adapter } from '#shared/api/adapters'
import type { Connection } from './calls'
import { Executor } from './executor'

/** WebGPU has no list of adapters, only an answer to each of these. */
const REQUESTS: GPURequestAdapterOptions[] = [
  { powerPreference: 'high-performance' },
  { powerPreference: 'low-power' },
  { forceFallbackAdapter: true },
]

/** For drivers that do not own up to it. */
const SOFTWARE = /swiftshader|llvmpipe|lavapipe|software|basic render|\bwarp\b/i

type Info = Pick<GPUAdapterInfo, 'vendor' | 'architecture' | 'device' | 'description'> &
  Partial<Pick<GPUAdapterInfo, 'isFallbackAdapter'>> & { driver?: string }

/** Chromium has the name as `description`, and a `driver`. Dawn has them as `device` and `description`. */
export function adapterOf(info: Info): Adapter {
  const { vendor, architecture, device, description, driver } = info
  const name = (driver === undefined ? device.replaceAll('-', ' ') : description).trim()
  return {
    name: name || `${vendor} ${architecture}`.trim() || 'unnamed',
    driver: driver ?? description,
    isSoftware: info.isFallbackAdapter === true || SOFTWARE.test([architecture, device, description].join()),
  }
}

async function findAdapters(gpu: GPU): Promise<{ adapter: Adapter; handle: GPUAdapter }[]> {
  const found = []
  for (const request of REQUESTS) {
    const handle = await gpu.requestAdapter(request)
    if (handle) found.push({ adapter: adapterOf(handle.info), handle })
  }
  const byName = new Map(found.toReversed().map((own) => [own.adapter.name, own]))
  return found.filter((own) => byName.get(own.adapter.name) === own)
}

export function serve(gpu: GPU): Connection {
  let executor: Executor | undefined
  function opened(): Executor {
    if (!executor) throw new Error('No adapter has been opened.')
    return executor
  }
  return {
    adapters: async () => (await findAdapters(gpu)).map(({ adapter }) => adapter),
    async open(name) {
      const found = (await findAdapters(gpu)).find(({ adapter }) => adapter.name === name)
      if (!found) throw new Error(`The adapter ${name} is no longer there.`)
      // A device gets small limits unless it asks for its adapter's.
      const { maxBufferSize, maxStorageBufferBindingSize } = found.handle.limits
      const requiredLimits = { maxBufferSize, maxStorageBufferBindingSize }
      executor = new Executor(await found.handle.requestDevice({ requiredLimits }))
      const largestTensor = 4 * Math.floor(Math.min(maxBufferSize, maxStorageBufferBindingSize) / 16)
      return { adapter: found.adapter, largestTensor }
    },
    load: (loading) => opened().load(loading),
    run: (exchange) => opened().run(exchange),
    close: () => executor?.close(),
  }
}
