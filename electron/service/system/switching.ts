import type { Handlers } from '#shared/api/transport'
import { InputError } from '#shared/errors'
import { switchTensorflow } from '../../runtime/switch'
import type { Db } from '../../store/database'
import { activeRuns } from '../../store/tables/runs'
import type { Host } from '../host'

/** Folds that start later would get another library than the ones before them. */
function refuseWhileTraining(db: Db): void {
  const active = activeRuns(db)
  if (active.length > 0) {
    throw new InputError(`Run ${active[0].id} is ${active[0].status}. Let it end, or stop it, before you switch.`)
  }
}

export function switchingFor(host: Host, db: Db): Pick<Handlers, 'switchRuntime' | 'readSwitch'> {
  let lines: string[] | null = null
  const say = (text: string): void => void lines?.push(text.trimEnd())
  return {
    async switchRuntime(choice, { signal }) {
      if (lines) throw new InputError('A switch is already under way.')
      refuseWhileTraining(db)
      lines = []
      try {
        await switchTensorflow(choice, { ...host, say, signal }, () => refuseWhileTraining(db))
        return null
      } finally {
        lines = null
      }
    },
    readSwitch: () => lines,
  }
}
