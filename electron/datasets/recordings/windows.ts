// Cuts recordings into samples. Each channel is mended, resampled and filtered whole before that.
import { closeSync, openSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { InputError } from '#shared/errors'
import { formatCount } from '#shared/format'
import { LIMITS } from '#shared/limits'
import { toMicroseconds } from '#shared/prediction/clock'
import { bytesOf, readAt } from '../../files/disk'
import { checkFilter, filterFor } from '../dsp/filters'
import { fillGaps } from '../signals/missing'
import { checkSampleSize, mayLackLabels, type Findings, type RawSample, type Source } from '../formats/reader'
import { ChannelWatch } from '../roles/channel-watch'
import { badTest, overlapTest } from './bad'
import { intoBand, RateSurvey } from './band'
import type { Course } from './course'
import { annotateCourse, coursesOf } from './courses'
import { CutCounts, reportCut } from './cut-report'
import { checkWindowCount, placeEverywhere, placeInAnnotations, type Layout, type Placed } from './placing'
import type { Annotation, Recording, Stretch } from './recording'
import { scaled } from './units'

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
    const { path, name, channels } = cut
    const { length, points, rate } = this.layoutOf(stretch)
    const start = stretch.start + (course?.clock.origin ?? 0)
    // On disk, so that only one channel of a long recording is in memory.
    const descriptor = openSync(join(this.source.scratch, 'channels'), 'w+')
    function valuesFrom(first: number): Float32Array {
      const values = new Float32Array(channels.length * points)
      channels.forEach((_, row) =>
        readAt(descriptor, values.subarray(row * points, (row + 1) * points), 4 * (row * length + first)),
      )
      return values
    }
    try {
      for (const row of channels.keys()) {
        writeFileSync(descriptor, bytesOf(this.prepare(cut, stretch, row, length, annotations)))
      }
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
      closeSync(descriptor)
    }
  }

  private prepare(
    { path, recording, channels, factors }: Cut,
    stretch: Stretch,
    row: number,
    length: number,
    annotations: readonly Annotation[],
  ): Float32Array {
    const { source, rate } = this
    const { name, rate: usual } = recording.channels[channels[row]]
    const own = stretch.rate ?? usual
    if (length > LIMITS.recordingPoints || Math.max(own / rate, rate / own) > 20_000) {
      throw new InputError(
        `${path}: ${name}, at ${own} Hz, cannot be brought to ${rate} Hz. A channel may have up to ${formatCount(LIMITS.recordingPoints)} points.`,
      )
    }
    const raw = scaled(stretch.read(channels[row]), factors[row])
    const gaps = source.missing === 'drop' ? raw.slice() : undefined
    const filled = fillGaps(raw, source.missing, `${path}, channel ${name}`)
    if (!gaps) this.counts.missing += filled
    if (own !== rate) this.counts.resampled.add(`${name} from ${own} Hz`)
    this.rates.see(row, own, raw)
    this.watch.see(row, raw, own, stretch.start, annotations)
    let values = intoBand(raw, own, rate, source.band, row)
    if (values.length !== length) {
      values = new Float32Array(length).map((_, point) => values[Math.min(point, values.length - 1)])
    }
    if (source.filter) {
      checkFilter(source.filter, rate, length)
      values = filterFor(source.filter, rate)(values)
    }
    // Marked again, so that the windows that touch them are dropped.
    gaps?.forEach((value, point) => {
      if (Number.isNaN(value)) values.fill(NaN, Math.floor((point * rate) / own), Math.ceil(((point + 1) * rate) / own))
    })
    return values
  }
}
