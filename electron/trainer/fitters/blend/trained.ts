import type { Member } from '#shared/runs/export'
import type { Arrays } from '../../engine/learner'
import { checkedForSize } from '../../export/checks'
import { freezeGraphs } from '../../export/freeze'
import { onRawSamples, preprocessingOf, weightsOf, type TrainedModels } from '../../export/trained'
import { Blend } from './blend'
import { settingFor } from './fitter'

export function openBlends(members: readonly Member[]): TrainedModels {
  const setting = settingFor(members[0].job)
  const { channels, length } = setting.bench
  const blendOf = (member: Member): Blend => Blend.from(weightsOf(member), { ...setting, job: member.job })
  return {
    freeze: (shape, outputs) =>
      checkedForSize(
        freezeGraphs(
          outputs,
          shape,
          members.map((member) => ({
            graph: (signal) => blendOf(member).graph(signal),
            preprocessing: preprocessingOf(member),
          })),
        ),
      ),
    predictors: () =>
      Promise.resolve(
        members.map((member) => () => {
          const blend = blendOf(member)
          const predict = (values: Float32Array, count: number): Promise<Arrays> =>
            blend.predict({ values, count, channels, length })
          return Promise.resolve(onRawSamples(member.job, preprocessingOf(member), predict))
        }),
      ),
  }
}
