// Divides a recording that is predicted into the parts that each get a timeline.
import type { Clock } from '#shared/prediction/clock'
import type { Course } from './course'
import type { Annotation, Recording, Stretch } from './recording'

function clockOf({ clock, startsAt }: Recording): Clock {
  if (clock) return clock
  return { origin: 0, ...(startsAt !== undefined && { wall: { seconds: startsAt, hasDate: true, zone: '' } }) }
}

/** The course of each stretch, as yet without annotations. */
export function coursesOf(recording: Recording, file: string): Map<Stretch, Course> {
  const { stretches } = recording
  const clock = clockOf(recording)
  const hasSeveralSubjects = stretches.some(({ group }) => group !== stretches[0].group)
  const byName = new Map<string, Course>()
  const takes = new Map<Stretch['group'], Map<Stretch['restarts'], number>>()
  const courses = new Map<Stretch, Course>()
  for (const stretch of stretches) {
    const { group, restarts, start, seconds } = stretch
    const own = takes.get(group) ?? new Map<Stretch['restarts'], number>()
    const take = own.get(restarts) ?? own.size + 1
    takes.set(group, own.set(restarts, take))
    const name = `${file}${hasSeveralSubjects ? `, ${group}` : ''}${take > 1 ? ` (${take})` : ''}`
    const course = byName.get(name) ?? { name, clock, start: clock.origin + start, end: -Infinity, annotations: [] }
    course.end = Math.max(course.end, clock.origin + start + seconds)
    byName.set(name, course)
    courses.set(stretch, course)
  }
  return courses
}

/** Adds the part of each annotation that lies in the stretch, on the file's clock. */
export function annotateCourse(course: Course, { start, seconds }: Stretch, annotations: readonly Annotation[]): void {
  for (const { onset, duration, label } of annotations) {
    const from = Math.max(start, onset)
    const to = Math.min(start + seconds, onset + duration)
    if (label !== null && (duration > 0 ? to > from : to === from)) {
      course.annotations.push({ onset: course.clock.origin + from, duration: to - from, label })
    }
  }
}
