// WebGPU in Electron, where only a page has it. The app is started once more, as a host that holds such a page and shows
// nothing. So each trainer has a GPU process of its own, with or without a display, and the window's is left alone.
import { spawn } from 'node:child_process'
import { join } from 'node:path'
import { Channel, offering, remote, type ChannelMessage } from '../process/channel'
import { Witness } from '../process/exit'
import { lossMessage, type Connection, type GpuCalls } from './calls'

export const HOST_SWITCH = 'gpu-host'

/** Names the app's executable for a utility process, whose own may be a helper's. */
export const APP_VARIABLE = 'FOLDWISE_APP'

const ALWAYS = [
  '--enable-unsafe-webgpu',
  // Without this, adapters have no names.
  '--enable-webgpu-developer-features',
  '--force_high_performance_gpu',
  // A long step is not a hang, and hosts side by side must not share a cache.
  '--disable-gpu-watchdog',
  '--disable-gpu-shader-disk-cache',
  '--disable-background-networking',
  '--use-mock-keychain',
]
const ON_LINUX = ['--ozone-platform=headless', '--enable-features=Vulkan', '--password-store=basic']
const HARDWARE_ON_LINUX = ['--use-angle=vulkan', '--disable-vulkan-surface', '--ignore-gpu-blocklist']
const SOFTWARE = ['--use-webgpu-adapter=swiftshader', '--use-vulkan=swiftshader', '--use-angle=swiftshader']

function switchesFor(isSoftware: boolean): string[] {
  const isLinux = process.platform === 'linux'
  return [
    ...ALWAYS,
    ...(isLinux ? ON_LINUX : []),
    ...(isSoftware ? SOFTWARE : []),
    ...(isLinux && !isSoftware ? HARDWARE_ON_LINUX : []),
    // Chromium's sandbox refuses to start as root.
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
  ]
}

/** The host ends when this process does. */
export function connectToChromium(isSoftware: boolean): Connection {
  const app = join(import.meta.dirname, '..', '..')
  const host = spawn(
    process.env[APP_VARIABLE] ?? process.execPath,
    [app, `--${HOST_SWITCH}`, ...switchesFor(isSoftware)],
    {
      env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined },
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      serialization: 'advanced',
    },
  )
  const witness = new Witness()
  const channel = new Channel((message) => host.send(message, () => undefined), offering({}))
  host.stderr?.setEncoding('utf8').on('data', (text: string) => witness.hear(text))
  host.on('message', (message) => channel.receive(message as ChannelMessage))
  host.on('error', (error) => channel.close(error))
  host.on('exit', (code, signal) =>
    channel.close(new Error(lossMessage(`its process ended, since ${witness.describe({ code, signal })}`))),
  )
  const call = remote<GpuCalls>(channel.call)
  return {
    adapters: () => call('adapters', undefined as never),
    open: (name) => call('open', name),
    load: (loading) => call('load', loading),
    run: (exchange) => call('run', exchange),
    close: () => void (host.connected && host.disconnect()),
  }
}
