// A display of the test's own, with real key presses: the system's dialogs and the menu's shortcuts are out of Playwright's reach.
import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { until } from '../support/setting'

export const hasX11 = process.platform === 'linux' && spawnSync('xdotool', ['version']).status === 0

export async function openDisplay() {
  const server = spawn('Xvfb', ['-displayfd', '1', '-screen', '0', '1440x1000x24'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  })
  const [number] = await once(server.stdout, 'data')
  // Without a desktop portal, the dialogs are GTK's own on every machine.
  const env = { DISPLAY: `:${String(number).trim()}`, WAYLAND_DISPLAY: '', DBUS_SESSION_BUS_ADDRESS: 'disabled:' }
  const xdotool = (...args) =>
    spawnSync('xdotool', args, { env: { ...process.env, ...env }, encoding: 'utf8', timeout: 20_000 }).stdout.trim()
  const windowsNamed = (title) => xdotool('search', '--onlyvisible', '--name', title).split('\n').filter(Boolean)

  async function focus(title) {
    const id = await until(`a window named ${title}`, () => windowsNamed(title).at(-1))
    xdotool('windowfocus', '--sync', id)
  }

  /** GTK ignores Return until it has looked at what was typed. */
  const leave = (title, key) =>
    until(`${title} to close`, async () => {
      if (windowsNamed(title).length === 0) return true
      xdotool('key', key)
      await new Promise((resolve) => setTimeout(resolve, 700))
      return false
    })

  return {
    env,
    close: () => server.kill(),
    async press(keys) {
      await focus('Foldwise$')
      xdotool('key', keys)
    },
    async answer(title, path) {
      await focus(title)
      xdotool('key', 'ctrl+l', 'ctrl+a', 'type', '--delay', '20', path)
      await leave(title, 'Return')
    },
    async cancel(title) {
      await focus(title)
      await leave(title, 'Escape')
    },
  }
}
