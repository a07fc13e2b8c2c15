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
    const countUnused = (all: readonly Annotation[]): number =>
      all.filter((annotation) => !used.has(annotation) && this.isWanted(annotation)).length
    checkSampleSize(this.points * channels.length, path)
    const courses = source.forModel && coursesOf(recording, name)
    const before = counts.windows
    counts.gaps += Math.max(0, recording.stretches.length - 1)
    for (const stretch of recording.stretches) {
      const own = annotations && (stretch.annotations && annotations.length === 0 ? stretch.annotations : annotations)
      const labelled = (own ?? [{ onset: stretch.start, duration: stretch.seconds, label }]).filter(
        (annotation) => annotation.label !== null || mayLackLabels(source),
      )
      counts.sawLabel ||= labelled.length > 0
      const layout = this.layoutOf(stretch)
      const windows = source.forModel
        ? placeEverywhere(labelled, this.knows, layout, path)
        : placeInAnnotations(labelled, layout, path)
      checkWindowCount((counts.windows += windows.length), path)
      for (const { annotation } of windows) used.add(annotation)
      if (own === stretch.annotations) counts.unused += countUnused(own ?? [])
      counts.seconds += stretch.seconds
      const course = courses?.get(stretch)
      if (course) annotateCourse(course, stretch, labelled)
      if (windows.length > 0) yield* this.read(cut, stretch, own ?? [], windows, course)
      else counts.short++
    }
    counts.unused += countUnused(annotations ?? [])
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

  private layoutOf({ start, seconds }: Stretch): Layout {
    const { rate, points, stride } = this
    const { offset = 0, forModel } = this.source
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
