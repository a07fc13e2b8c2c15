import { USUAL } from '#shared/experiment/defaults'
import { stepsIn } from '#shared/experiment/interval'
import type { NetworkSettings } from '#shared/experiment/schema'

export interface Course {
  lr: number
  stepsPerEpoch: number
  totalSteps: number
  /** How often a plateau has been met so far. */
  plateaus(): number
}

/** The learning rate for the step that follows `done` steps. */
export type Schedule = (done: number) => number

export function scheduleFor(settings: NetworkSettings['schedule'], course: Course): Schedule {
  const { name, factor = USUAL.factor, every = USUAL.every, at = [], warmup, minLr = USUAL.minLr } = settings
  const { lr, stepsPerEpoch, totalSteps } = course
  const period = stepsIn(every, stepsPerEpoch)
  const rising = warmup ? stepsIn(warmup, stepsPerEpoch) : 0
  const floor = Math.min(lr, minLr)
  const schedules: Record<typeof name, Schedule> = {
    constant: () => lr,
    step: (done) => lr * factor ** Math.floor(done / period),
    'multi-step': (done) => lr * factor ** at.filter((epoch) => done >= epoch * stepsPerEpoch).length,
    cosine: (done) =>
      done < rising
        ? (lr * (done + 1)) / rising
        : floor + ((lr - floor) * (1 + Math.cos((Math.PI * (done - rising)) / (totalSteps - rising)))) / 2,
    plateau: () => Math.max(floor, lr * factor ** course.plateaus()),
  }
  return schedules[name]
}
