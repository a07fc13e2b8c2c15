// Cuts recordings into samples.
import { InputError } from '#shared/errors'
import { toMicroseconds } from '#shared/prediction/clock'
import { checkSampleSize, mayLackLabels, type Findings, type RawSample, type Source } from '../formats/reader'
import { ChannelWatch } from '../roles/channel-watch'
import { badTest, overlapTest } from './bad'
import { RateSurvey } from './band'
import type { Course } from './course'
import { annotateCourse, coursesOf } from './courses'
import { CutCounts, reportCut } from './cut-report'
import { checkWindowCount, placeEverywhere, placeInAnnotations, type Layout, type Placed } from './placing'
import { prepare } from './prepared'
import type { Annotation, Recording, Stretch } from './recording'

export interface Cut {
  path: string
  name: string
  recording: Recording
  channels: number[]
  /** For each of them: what brings it to the common unit. */
  factors: number[]
  /** Null for the whole recording, under `label`. */
  annotations: Annotation[] | null
  label: string | null
  /** Stretches that give no sample. */
  bad: Annotation[]
  group: string | null
  session?: string
}

export class Cutter {
  readonly rates = new RateSurvey()
  readonly watch = new ChannelWatch()
  private readonly points: number
  private readonly stride: number
  private readonly counts = new CutCounts()

  constructor(
    private readonly source: Source & { window: number },
    readonly rate: number,
  ) {
    this.points = Math.round(source.window * rate)
    this.stride = source.stride === undefined ? this.points : source.stride * rate
    if (this.points < 1 || this.stride < 1 - 1e-9) {
      throw new InputError(`At ${rate} Hz, data.window and data.stride must be at least ${1 / rate} seconds.`)
    }
  }

  *cut(cut: Cut): Generator<RawSample> {
    const { path, name, recording, channels, annotations, label } = cut
    const { source, counts } = this
    const used = new Set<Annotation | undefined>()
    const countUnused = (all: readonly Annotation[]): void => {
      const unused = all.filter((annotation) => !used.has(annotation) && this.isWanted(annotation))
      const unlabelled = unused.filter((annotation) => annotation.label === null).length
      counts.unlabelled += unlabelled
      counts.unused += unused.length - unlabelled
    }
    const inColumn = recording.stretches.flatMap((stretch) => stretch.annotations ?? [])
    const marks = new Set([...cut.bad, ...inColumn.filter(badTest(inColumn, source))])
    const touchesBad = overlapTest([...marks])
    counts.marks += marks.size
    checkSampleSize(this.points * channels.length, path)
    const courses = source.forModel && coursesOf(recording, name)
    const before = counts.windows
    counts.gaps += Math.max(0, recording.stretches.length - 1)
    for (const stretch of recording.stretches) {
      const isByColumn = stretch.annotations !== undefined && annotations?.length === 0
      const own = isByColumn ? (stretch.annotations ?? []).filter((annotation) => !marks.has(annotation)) : annotations
      const labelled = (own ?? [{ onset: stretch.start, duration: stretch.seconds, label }]).filter(
        (annotation) => annotation.label !== null || mayLackLabels(source),
      )
      counts.sawLabel ||= labelled.length > 0
      const layout = this.layoutOf(stretch)
      const placed = source.forModel
        ? placeEverywhere(labelled, this.knows, layout, path)
        : placeInAnnotations(labelled, layout, path)
      for (const { annotation } of placed) used.add(annotation)
      const windows = marks.size > 0 ? this.outsideBad(placed, layout, touchesBad) : placed
      checkWindowCount((counts.windows += windows.length), path)
      if (isByColumn) countUnused(own ?? [])
      counts.seconds += stretch.seconds
      const course = courses?.get(stretch)
      if (course) annotateCourse(course, stretch, labelled)
      if (windows.length > 0) yield* this.read(cut, stretch, own ?? [], windows, course)
      else counts.short++
    }
    countUnused(annotations ?? [])
    if (counts.windows === before) counts.barren.push(name)
  }

  /** Call at the end. */
  report(findings: Findings): void {
    reportCut(this.counts, this.source, { points: this.points, rate: this.rate }, findings)
  }

  private readonly knows = (label: string): boolean => this.source.forModel?.knows?.(label) ?? false

  /** A prediction is not held to annotations that it could not be scored on. */
  private isWanted({ label }: Annotation): boolean {
    return !this.source.forModel || (label !== null && this.knows(label))
  }

  /** A prediction covers the whole recording, so there such a window only loses its label. */
  private outsideBad(windows: Placed[], layout: Layout, touchesBad: (from: number, to: number) => boolean): Placed[] {
    const { start, rate, points } = layout
    return windows.flatMap((window) => {
      // Half a point in, so that rounding does not cost the windows on either side of a mark.
      if (!touchesBad(start + (window.first + 0.5) / rate, start + (window.first + points - 0.5) / rate)) return window
      this.counts.bad++
      return this.source.forModel && window.share ? { ...window, annotation: undefined, isTrial: false } : []
    })
  }

  private layoutOf({ start, seconds }: Stretch): Layout {
    const { rate, points, stride } = this
    const { offset, forModel } = this.source
    // Training may have skipped between its windows, and a timeline only does if it is told to.
    const evenStride = forModel?.given.includes('stride') ? stride : Math.min(stride, points)
    return { start, offset, rate, length: Math.round(seconds * rate), points, stride, evenStride }
  }

  private *read(
    cut: Cut,
    stretch: Stretch,
    annotations: readonly Annotation[],
    windows: readonly Placed[],
    course: Course | undefined,
  ): Generator<RawSample> {
    const { path, name, recording, channels, factors } = cut
    const { length, points, rate } = this.layoutOf(stretch)
    const start = stretch.start + (course?.clock.origin ?? 0)
    const rows = channels.map((channel, row) => {
      const own = recording.channels[channel]
      return { ...own, channel, factor: factors[row], rate: stretch.rate ?? own.rate }
    })
    const seen = { rates: this.rates, watch: this.watch, counts: this.counts }
    const prepared = prepare({ path, source: this.source, stretch, annotations, rows, rate, length, seen })
    const valuesFrom = (first: number): Float32Array => prepared.valuesFrom(first, points)
    try {
      for (const [index, { first, annotation, share, isTrial = false, twin }] of windows.entries()) {
        this.counts.covered += Math.min(points, (windows.at(index + 1)?.first ?? Infinity) - first) / rate
        const span: [number, number] = [start + first / rate, start + (first + points) / rate]
        const seconds = toMicroseconds(span[0])
        yield {
          values: valuesFrom(first),
          channels: channels.length,
          label: annotation?.label ?? null,
          group: stretch.group ?? cut.group,
          session: stretch.session ?? cut.session,
          cells: stretch.cellsIn?.(stretch.start + first / rate, stretch.start + (first + points) / rate),
          recording: stretch.restarts ? `${name} (${stretch.restarts + 1})` : name,
          span,
          place: `${path}, at ${seconds} s`,
          origin: [name, seconds],
          use: course && {
            course,
            span,
            isTrial,
            share: share && [start + share[0] / rate, start + share[1] / rate],
            twin: twin === undefined ? undefined : valuesFrom(twin),
          },
        }
      }
    } finally {
      prepared.close()
    }
  }
}
