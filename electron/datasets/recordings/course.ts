// What prediction needs to know of a window besides its values.
import type { Clock } from '#shared/prediction/clock'

/** One subject's part of a recording that is predicted, with a clock that never goes back. */
export interface Course {
  name: string
  clock: Clock
  start: number
  end: number
  /** As far as they lie in it. */
  annotations: { onset: number; duration: number; label: string }[]
}

/** What a window of new data is for. */
export interface WindowUse {
  course: Course
  /** In seconds on the file's clock. */
  span: [start: number, end: number]
  /** The seconds of the timeline that its answer stands for. A trial between the timeline's windows has none. */
  share?: [start: number, end: number]
  /** It is locked to an annotation, as in training. */
  isTrial: boolean
  /** The nearest window that training would have cut, if that is another. It tells whether the model has seen this data. */
  twin?: Float32Array
}
