// Fits the members of a blend one after the other, and weighs them.
import type { FoldJob } from '#shared/api/trainer'
import { isNetwork, membersOf } from '#shared/experiment/network'
import { BLEND_STEPS, memberSeconds } from '#shared/members/cost'
import type { BlendSoFar } from '#shared/members/results'
import type { EndReason, Engine } from '#shared/runs/run'
import { inputRate, inputShape } from '../../../datasets/signals/preprocess'
import { THREADS } from '../../engine/threads'
import { openKernels } from '../../kernels/open'
import { FoldSamples } from '../../tasks/samples'
import { firstWholeCheckpoint, tensorsOf } from '../checkpoint'
import { between } from '../estimator'
import type { Fitter } from '../fitter'
import { FRESH_START, keyOf } from '../model'
import { linkOf, Member, MEMBERS, type Blend } from './blend'
import { Calibrated } from './calibration'
import { Course, Interruption, takeUp } from './course'
import type { MemberWork, Setting } from './member'
import { blendOf, Standings, type Finished } from './standings'
import { lessonOf, type Lesson } from './training-set'

export function settingFor(job: FoldJob): Setting & { engine: Engine } {
  const { kernels, engine } = openKernels(THREADS)
  const { channels, length } = inputShape(job.settings, job.facts)
  return { job, engine, bench: { kernels, channels, length, rate: inputRate(job.settings, job.facts) } }
}

async function fitMember(
  name: Member['name'],
  lesson: Lesson,
  work: MemberWork,
  setting: Setting,
): Promise<Omit<Finished, 'seconds'>> {
  const { arrays, inner } = await MEMBERS[name].fit(lesson, work, setting)
  const isBalanced = setting.job.settings.train.classWeights
  const member = new Member(name, arrays, setting, (givesMeans) =>
    Calibrated.fit(inner, givesMeans, linkOf(setting), lesson, isBalanced),
  )
  return { member, inner: member.calibrated.apply(inner) }
}

export const blendFitter: Fitter = {
  fits: (settings) => !isNetwork(settings),

  async fit(job, context) {
    const { reporter } = context
    const setting = settingFor(job)
    const { snapshot, ...found } = firstWholeCheckpoint(job)
    const { step, seconds } = snapshot ?? FRESH_START
    reporter.begin(setting.engine, { ...FRESH_START, step, seconds, ...found })
    const resumed = takeUp(snapshot, setting)

    const samples = new FoldSamples(job)
    const lesson = lessonOf(samples, linkOf(setting), keyOf(job))
    const standings = new Standings(samples, lesson)
    const scored = samples.sizeOf('inner') + samples.sizeOf('heldOut') + samples.sizeOf('test')
    const workload = { ...setting.bench, trained: lesson.count, scored }
    const costs = new Map(membersOf(job.settings).map((name) => [name, memberSeconds(name, workload)]))
    const course = new Course(job, costs, context, step, resumed.finished.size)
    const isBlend = job.settings.model.members !== undefined

    let latest: { blend: Blend; soFar?: BlendSoFar } | undefined
    let endedBy: EndReason = 'step limit'
    for (const [name, cost] of costs) {
      const earlier = resumed.finished.get(name)
      const midway = resumed.midway?.member === name ? resumed.midway : undefined
      if (!earlier && !midway && !course.hasTimeFor(name)) {
        endedBy = 'time limit'
        continue
      }
      course.begin(name, midway?.seconds)
      // A member's draws depend on its name alone, so it is the same model in any blend and on its own.
      const work = { kernels: setting.bench.kernels, key: [...keyOf(job), name], goOn: course.goOn }
      const fitting = memberSeconds(name, { ...workload, scored: 0 }) / cost
      const own: MemberWork = {
        ...between(work, 0, fitting),
        midway,
        saveWith: (capture) => (course.capture = capture),
      }
      try {
        const fitted = earlier ?? (await fitMember(name, lesson, own, setting))
        await standings.add(fitted, between(work, fitting, 1))
        await course.finish({ seconds: course.secondsOfMember, ...fitted })
      } catch (error) {
        if (!(error instanceof Interruption)) throw error
        if (error.reason === 'time limit') {
          endedBy = error.reason
          break
        }
        await course.save()
        return undefined
      }
      const blend = blendOf(course.finished, lesson, samples)
      latest = { blend, soFar: isBlend ? standings.describe(course.finished, blend) : undefined }
      if (latest.soFar) reporter.send({ kind: 'members', soFar: latest.soFar })
    }
    if (!latest) throw new Error('The blend has no members.')

    const { blend, soFar } = latest
    if (isBlend) standings.saveMembers(blend)
    return {
      endedBy,
      selectedStep: BLEND_STEPS,
      threshold: standings.thresholdOf(blend),
      preprocessing: samples.preprocessing,
      members: soFar?.members,
      score: (part) => Promise.resolve(standings.score(blend, part)),
      weights: () => tensorsOf({ variables: [] }, blend.arrays),
    }
  },
}
