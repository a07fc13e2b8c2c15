import { readdirSync, readFileSync } from 'node:fs'

export const trainerPids = (home) => pidsOf('trainer', home)

/** Linux only: the processes of this kind that were started for a workspace and are still there. */
export function pidsOf(kind, home) {
  return readdirSync('/proc')
    .filter((pid) => {
      try {
        const [command, environment] = ['cmdline', 'environ'].map((name) =>
          readFileSync(`/proc/${pid}/${name}`, 'utf8'),
        )
        return command.includes(`${kind}.cjs`) && environment.includes(`FOLDWISE_HOME=${home}\0`)
      } catch {
        return false
      }
    })
    .map(Number)
}

/** Linux only. A process that has ended but has not been collected does not count. */
export function isRunning(pid) {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
  } catch {
    return false
  }
}

/** Linux only. */
export const childrenOf = (parent) =>
  readdirSync('/proc')
    .filter((pid) => {
      try {
        return readFileSync(`/proc/${pid}/status`, 'utf8').includes(`\nPPid:\t${parent}\n`)
      } catch {
        return false
      }
    })
    .map(Number)
