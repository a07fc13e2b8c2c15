// Where in a stretch of a recording the windows lie: inside annotations for training, and all over it for a prediction.
import { median, range } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { formatCount } from '#shared/format'
import { LIMITS } from '#shared/limits'
import type { Annotation } from './recording'

/** A stretch and its windows. All but `start` and `offset`, which are seconds, count points. */
export interface Layout {
  start: number
  /** Undefined unless the user has set it. */
  offset?: number
  rate: number
  length: number
  points: number
  stride: number
  /** That of a timeline's windows. */
  evenStride: number
}

export interface Placed {
  /** Its first point. */
  first: number
  /** What labels it. */
  annotation?: Annotation
  /** The points that its answer stands for on a timeline. */
  share?: [from: number, to: number]
  isTrial?: boolean
  /** The first point of the nearest window that training would have cut, if that is another. */
  twin?: number
}

/** Rounding must not cost an annotation its last window. */
const SLACK_POINTS = 0.51
/** A remainder of up to this share of the stride is not worth a window of its own. */
const NEGLIGIBLE = 0.1

export function checkWindowCount(count: number, path: string): void {
  if (count > LIMITS.samples) {
    throw new InputError(`${path}: that makes more than ${formatCount(LIMITS.samples)} windows. Raise data.stride.`)
  }
}

/** An event, which has no duration, gives one window. */
function startsIn({ onset, duration, isCentred }: Annotation, layout: Layout, path: string): number[] {
  const { start, rate, length, points, stride } = layout
  const offset = layout.offset ?? (isCentred ? -Math.floor(points / 2) / rate : 0)
  const from = (onset - start + offset) * rate
  const last = Math.min(
    length - points + 0.49,
    duration > 0 ? (onset - start + duration) * rate - points + SLACK_POINTS : from,
  )
  const skipped = Math.max(0, Math.ceil((-0.49 - from) / stride))
  const count = Math.max(0, Math.floor((last - from) / stride) + 1 - skipped)
  checkWindowCount(count, path)
  return range(count).map((index) => Math.abs(Math.round(from + (skipped + index) * stride)))
}

const inOrder = (windows: Placed[]): Placed[] => windows.sort((a, b) => a.first - b.first)

export function placeInAnnotations(annotations: readonly Annotation[], layout: Layout, path: string): Placed[] {
  const windows: Placed[] = []
  for (const annotation of annotations) {
    for (const first of startsIn(annotation, layout, path)) windows.push({ first, annotation })
    checkWindowCount(windows.length, path)
  }
  return inOrder(windows)
}

/** Windows a stride apart, and one more that ends with the stretch. Where two overlap, each stands for its half. */
function placeEvenly(layout: Layout, path: string): Placed[] {
  const { start, rate, length, points, evenStride: stride } = layout
  const whole = { onset: start, duration: length / rate, label: null }
  const firsts = startsIn(whole, { ...layout, stride, offset: 0 }, path)
  if (firsts.length === 0) return []
  if (stride > points + SLACK_POINTS) return firsts.map((first) => ({ first, share: [first, first + points] }))

  const last = firsts[firsts.length - 1]
  if (length - last - points > NEGLIGIBLE * stride) firsts.push(length - points)
  const borderBefore = (index: number): number => {
    if (index === 0) return 0
    return index === firsts.length ? length : Math.round(firsts[index - 1] + (points + stride) / 2)
  }
  return firsts.map((first, index) => ({ first, share: [borderBefore(index), borderBefore(index + 1)] }))
}

/** Those of the evenly placed windows that lie wholly inside the annotation. */
function windowsInside(even: readonly Placed[], { onset, duration }: Annotation, layout: Layout): Placed[] {
  const { start, rate, points, evenStride: stride } = layout
  const from = (onset - start) * rate - SLACK_POINTS
  const to = (onset - start + duration) * rate + SLACK_POINTS
  const near = even.slice(Math.max(0, Math.floor(from / stride)), Math.max(0, Math.ceil(to / stride) + 1))
  return near.filter(({ first }) => first >= from && first + points <= to)
}

/** A model has learnt from a certain part of each annotation if there is an offset, or room for only one window. */
function areTrials(annotations: readonly Annotation[], { offset = 0, rate, points, stride }: Layout): boolean {
  const durations = annotations.flatMap(({ duration }) => (duration > 0 ? duration : []))
  return offset !== 0 || median(durations) * rate + SLACK_POINTS < points + Math.max(points, stride)
}

/** A window that lies in annotations of different labels gets none of them. */
function labelInside(even: readonly Placed[], annotations: readonly Annotation[], layout: Layout, path: string): void {
  const disputed = new Set<Placed>()
  for (const annotation of annotations) {
    const inside = windowsInside(even, annotation, layout)
    const trained = inside.length > 0 ? startsIn(annotation, layout, path) : []
    for (const [index, window] of inside.entries()) {
      if (window.annotation && window.annotation.label !== annotation.label) disputed.add(window)
      window.annotation = annotation
      if (trained.at(index) !== window.first) window.twin = trained.at(index)
    }
  }
  for (const window of disputed) window.annotation = undefined
}

/**
 * Covers the whole stretch in the same way whatever its annotations, which only label windows. Trials of the labels that the
 * model `knows` also get the very windows that training would have cut.
 */
export function placeEverywhere(
  annotations: readonly Annotation[],
  knows: (label: string) => boolean,
  layout: Layout,
  path: string,
): Placed[] {
  const even = placeEvenly(layout, path)
  const isKnown = ({ label }: Annotation): boolean => label !== null && knows(label)
  const known = annotations.filter(isKnown)
  const hasTrials = areTrials(known, layout)
  const isTrial = ({ duration }: Annotation): boolean => hasTrials || duration === 0
  const spans = known.filter((annotation) => !isTrial(annotation))
  labelInside(even, spans, layout, path)

  const byFirst = new Map(even.map((window) => [window.first, window]))
  const between: Placed[] = []
  for (const trial of placeInAnnotations(known.filter(isTrial), layout, path)) {
    const same = byFirst.get(trial.first)
    if (same && !same.annotation) Object.assign(same, trial, { isTrial: true })
    else between.push({ ...trial, isTrial: true })
  }
  for (const annotation of annotations.filter((own) => own.label !== null && !isKnown(own))) {
    for (const window of windowsInside(even, annotation, layout)) window.annotation ??= annotation
  }
  return inOrder([...even, ...between])
}
