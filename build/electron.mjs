import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { root } from './steps.mjs'

const DOWNLOAD_TIMEOUT_MS = 15 * 60_000

export const hasDisplay = () =>
  process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY)

/** Chromium's sandbox refuses to run as root, so only root goes without it. */
export const sandboxFlags = () => (process.getuid?.() === 0 ? ['--no-sandbox'] : [])

/**
 * Electron's executable, which its package downloads on first use, or why that failed.
 * @returns {{ path: string, fault?: undefined } | { path?: undefined, fault: string }}
 */
export function findElectron(env = process.env) {
  const hasProxy = Boolean(env.HTTPS_PROXY || env.https_proxy || env.HTTP_PROXY || env.http_proxy)
  const { stdout, stderr, error } = spawnSync(process.execPath, ['--print', 'require("electron")'], {
    cwd: root,
    // Its downloader ignores a proxy unless it is told.
    env: { ...env, ...(hasProxy && { ELECTRON_GET_USE_PROXY: '1' }) },
    encoding: 'utf8',
    timeout: DOWNLOAD_TIMEOUT_MS,
  })
  const path = stdout.trim().split('\n').at(-1)
  if (path && existsSync(path)) return { path }
  const cause = error?.message ?? /^\w*Error\b.*/m.exec(stderr)?.[0] ?? `there is nothing at ${path}`
  const advice = hasProxy ? 'Check the proxy in HTTPS_PROXY.' : 'Behind a proxy, set HTTPS_PROXY.'
  return { fault: `The download failed (${cause}). ${advice}` }
}

/** Lets this executable make the user namespaces of Chromium's sandbox. @param {string} name @param {string} executable */
export const appArmorProfile = (name, executable) => `abi <abi/4.0>,
include <tunables/global>

profile ${name} "${executable.replace(/[\\"*?[\]{}^]/g, '\\$&')}" flags=(unconfined) {
  userns,
}
`

/** Ubuntu forbids those namespaces from 23.10 on. @param {string} electron @returns {string} empty elsewhere */
export function sandboxAdvice(electron, setting = '/proc/sys/kernel/apparmor_restrict_unprivileged_userns') {
  if (!existsSync(setting) || readFileSync(setting, 'utf8').trim() !== '1') return ''
  const file = '/etc/apparmor.d/foldwise-checkout'
  return `On this system, AppArmor forbids Electron's sandbox. To allow it, save these lines as ${file},
run "sudo apparmor_parser --replace ${file}", and start again.

${appArmorProfile('foldwise-checkout', electron)}`
}
