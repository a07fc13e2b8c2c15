import { randomBytes } from 'node:crypto'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { removeFile } from '../../files/disk'

/** The workspace's token. It outlives the server, so that an open page finds its way back after a restart. */
export function tokenOf(workspace: string, renew = false): string {
  const path = join(workspace, 'serve-token')
  const stored = !renew && existsSync(path) ? readFileSync(path, 'utf8') : ''
  if (/^[\w-]{32}$/.test(stored)) return stored
  const token = randomBytes(24).toString('base64url')
  removeFile(path)
  writeFileSync(path, token, { mode: 0o600, flag: 'wx' })
  return token
}
