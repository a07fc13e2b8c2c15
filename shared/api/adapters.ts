// WebGPU's adapters, as the service, the trainers and the window speak of them.

export interface Adapter {
  name: string
  /** Its version, where the driver tells it. */
  driver: string
  /** A driver that computes on the CPU. */
  isSoftware: boolean
}

/** Which adapter a trainer is to take. `any` prefers hardware. */
export type AdapterKind = 'hardware' | 'software' | 'any'

export const describeAdapter = ({ name, driver, isSoftware }: Adapter): string =>
  `${name}${driver && `, ${driver}`}${isSoftware ? ' (software)' : ''}`

export const NO_ADAPTER =
  "WebGPU found no adapter. Install or update the graphics card's driver, which on Linux must have Vulkan."
