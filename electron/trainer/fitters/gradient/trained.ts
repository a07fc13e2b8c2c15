import { networkJobOf } from '#shared/api/trainer'
import { pick } from '#shared/arrays'
import { INPUT, type Member } from '#shared/runs/export'
import { openTrained } from '../../engine/open'
import { checkSize } from '../../export/checks'
import { freeze } from '../../export/freeze'
import { loadTrained, onRawSamples, type TrainedModels } from '../../export/trained'
import { updateRuleFor } from '../../nn/optimizers'
import { loadOwnCode } from '../../own/load'
import { problemOf } from '../../tasks/samples'
import { traceForUse } from '../../tasks/traces'

export async function openNetworks(members: readonly Member[]): Promise<TrainedModels> {
  const job = networkJobOf(members[0].job)
  const { settings } = job
  const trace = traceForUse(settings, problemOf(job), await loadOwnCode(job.code))
  return {
    freeze(shape, outputs) {
      checkSize(trace, members.length)
      return freeze(
        pick(trace.outputs, outputs),
        shape,
        members.map((member) => loadTrained(member, trace)),
      )
    },
    async predictors() {
      const start = loadTrained(members[0], trace)
      const learner = await openTrained(job, settings, trace, updateRuleFor(settings.train), start.weights)
      let placed = { member: members[0], steps: start.preprocessing }
      return members.map((member) => async () => {
        if (placed.member !== member) {
          const { weights, preprocessing } = loadTrained(member, trace)
          await learner.write(weights)
          placed = { member, steps: preprocessing }
        }
        return onRawSamples(job, placed.steps, (signal, size, outputs) =>
          learner.evaluate({ size, inputs: { [INPUT]: signal } }, outputs),
        )
      })
    },
  }
}
