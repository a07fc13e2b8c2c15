// WebGPU in Electron, where only a page has it. The app is started once more, as a host that holds such a page and shows
// nothing. So each trainer has a GPU process of its own, with or without a display, and the window's is left alone.
import { spawn } from 'node:child_process'
import { join } from 'node:path'
import { failed, unwrap, type Outcome } from '#shared/errors'
import { Witness } from '../process/exit'
import { DAWN_TOGGLES, lossMessage, type Connection, type Request } from './calls'

export const HOST_SWITCH = 'gpu-host'

/** Names the app's executable for a utility process, whose own may be a helper's. */
export const APP_VARIABLE = 'FOLDWISE_APP'

const ALWAYS = [
  '--enable-unsafe-webgpu',
  // Without this, adapters have no names.
  '--enable-webgpu-developer-features',
  `--enable-dawn-features=${DAWN_TOGGLES}`,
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
      // On Linux, Chromium keeps descriptor 3 for itself.
      stdio: ['ignore', 'ignore', 'pipe', ...(process.platform === 'linux' ? (['ignore'] as const) : []), 'ipc'],
      serialization: 'advanced',
      // A terminal's Ctrl-C must not reach it, since the trainer then still needs its weights.
      detached: process.platform !== 'win32',
    },
  )
  const witness = new Witness()
  const waiting: ((outcome: Outcome<unknown>) => void)[] = []
  let ending: Outcome<never> | undefined
  function end(error: Error): void {
    ending ??= failed(error)
    for (const settle of waiting.splice(0)) settle(ending)
  }
  host.stderr?.setEncoding('utf8').on('data', (text: string) => witness.hear(text))
  host.on('message', (outcome) => waiting.shift()?.(outcome as Outcome<unknown>))
  host.on('error', end)
  host.on('exit', (code, signal) => {
    end(new Error(lossMessage(`its process ended, since ${witness.describe({ code, signal })}`)))
  })

  async function call<Answer>(request: Request): Promise<Answer> {
    // A host that can no longer be reached is about to report its exit.
    if (!ending) host.send(request, () => undefined)
    return unwrap(ending ?? (await new Promise<Outcome<unknown>>((settle) => waiting.push(settle)))) as Answer
  }
  return {
    adapters: () => call({ name: 'adapters' }),
    open: (input) => call({ name: 'open', input }),
    load: (input) => call({ name: 'load', input }),
    run: (input) => call({ name: 'run', input }),
    close: () => void host.kill('SIGKILL'),
  }
}
