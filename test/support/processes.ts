import { readdirSync, readFileSync } from 'node:fs'

export const trainerPids = (home) => pidsOf('trainer', home)

export const pidsOf = (kind, home) => pidsWith(`${kind}.cjs`, home)

/** Linux only: the processes with these words in their command that were started for a workspace and are still there. */
export function pidsWith(words, home) {
  return readdirSync('/proc')
    .filter((pid) => {
      try {
        const [command, environment] = ['cmdline', 'environ'].map((name) =>
          readFileSync(`/proc/${pid}/${name}`, 'utf8'),
        )
        return command.includes(words) && environment.includes(`FOLDWISE_HOME=${home}\0`)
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
