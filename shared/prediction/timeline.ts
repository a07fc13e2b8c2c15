// What a model says of a whole recording, over time. Times are seconds on the file's own clock.
import type { Clock } from './clock'

/** A stretch of time with one answer. */
export interface Span {
  onset: number
  duration: number
  /** A class, or several labels as in `AF;PVC`. */
  label?: string
  /** Of a predicted class: the mean over the stretch. */
  probability?: number
  /** For each of the timeline's `names`: a target, or a 0 or 1 for a label. */
  values?: number[]
}

/** One channel, small enough to send and to draw. */
export interface Envelope {
  name: string
  /** The values that the bytes 0 and 255 stand for. Outliers are clipped to them. */
  low: number
  high: number
  /** In base 64: for each bin of each window, its least and its greatest value. */
  bytes: string
}

/** What only the window needs. */
export interface Drawing {
  /** The part of the timeline that each window stands for. */
  starts: number[]
  ends: number[]
  /** For classes: each window's probability of the one that it is given. */
  confidence?: number[]
  /** How many bins of equal length each of those parts is divided into. */
  bins: number
  /** The first few. */
  channels: Envelope[]
  truth: Span[]
  /** Annotations that the model knows nothing of. */
  others: Span[]
}

export interface RecordingTimeline extends Pick<Clock, 'wall'> {
  name: string
  start: number
  end: number
  /** In order, with neighbours of the same label joined. */
  events: Span[]
  /** The answers for the windows that were cut as in training, where some lie between the timeline's own. */
  trials: Span[]
  drawing?: Drawing
}

export interface Timeline {
  shows: 'classes' | 'sets' | 'values'
  /** Of the classes, the labels or the values. */
  names: string[]
  /** Of the model's input. */
  channels: number
  recordings: RecordingTimeline[]
}
