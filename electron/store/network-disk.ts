// Whether a folder is on a disk that other machines share.
import { execFileSync } from 'node:child_process'
import { realpathSync, statfsSync } from 'node:fs'

/** Linux's magic numbers for NFS, SMB, CIFS, SMB2, Lustre, GPFS, BeeGFS, Ceph, AFS, 9P and FUSE. */
const NETWORK_FILE_SYSTEMS = [
  0x6969, 0x517b, 0xff534d42, 0xfe534d42, 0x0bd00bd0, 0x47504653, 0x19830326, 0x00c36400, 0x5346414f, 0x01021997,
  0x65735546,
]

/** `\\server\share` and its long form, but not the long form of a local path, `\\?\C:`. */
export const isUncPath = (path: string): boolean => /^\\\\(?![?.]\\(?!UNC\\))/i.test(path)

/** macOS numbers its file systems as they are loaded, but its `mount` gives each disk of the machine the flag "local". */
export function isMountedRemotely(path: string, mounts: string): boolean {
  const holding = [...mounts.matchAll(/^.+? on (\/.*) \((.*)\)$/gm)]
    .map(([, point, flags]) => ({ point: point.replace(/\/?$/, '/'), flags: flags.split(', ') }))
    .filter(({ point }) => `${path}/`.startsWith(point))
  const nearest = holding.toSorted((a, b) => a.point.length - b.point.length).at(-1)
  return nearest !== undefined && !nearest.flags.includes('local')
}

export function isNetworkDisk(folder: string): boolean {
  // The system's own call turns a mapped drive letter into its server's path.
  if (process.platform === 'win32') return isUncPath(realpathSync.native(folder))
  if (process.platform === 'darwin') {
    return isMountedRemotely(realpathSync(folder), execFileSync('/sbin/mount', { encoding: 'utf8' }))
  }
  return NETWORK_FILE_SYSTEMS.includes(statfsSync(folder).type >>> 0)
}
