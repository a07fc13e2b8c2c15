// Cuts recordings into samples. Each channel is mended, resampled and filtered whole before that.
import { closeSync, openSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { InputError } from '#shared/errors'
import { formatCount, formatDuration, listSome, plural } from '#shared/format'
import { LIMITS } from '#shared/limits'
import { toMicroseconds } from '#shared/prediction/clock'
import { bytesOf, readAt } from '../../files/disk'
import { checkFilter, filterFor } from '../dsp/filters'
import { fillGaps, missingWarning } from '../signals/missing'
import {
  checkSampleSize,
  mayLackLabels,
  NO_LABELS_ADVICE,
  type Findings,
  type RawSample,
  type Source,
} from '../formats/reader'
import { ChannelWatch } from '../roles/channel-watch'
import { describeBand, intoBand, RateSurvey } from './band'
import type { Course } from './course'
import { annotateCourse, coursesOf } from './courses'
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
  private readonly resampled = new Set<string>()
  private readonly barren: string[] = []
  private sawLabel = false
  private readonly counts = { windows: 0, unused: 0, missing: 0, gaps: 0, seconds: 0, covered: 0, short: 0 }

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
      this.sawLabel ||= labelled.length > 0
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
    if (counts.windows === before) this.barren.push(name)
  }

  /** Call at the end. */
  report({ notes, warnings }: Findings): void {
    const { windows, unused, missing, gaps, seconds, covered, short } = this.counts
    const { path, window, forModel } = this.source
    if (windows === 0 && forModel) {
      throw new InputError(`${path}: no stretch without a gap is as long as the model's window of ${window} s.`)
    }
    if (windows === 0 && !this.sawLabel) {
      throw new InputError(`${path}: no annotation or row has a label. ${NO_LABELS_ADVICE}`)
    }
    if (windows === 0) {
      throw new InputError(
        `${path}: no window of ${window} s fits inside an annotation and the recording. Lower data.window or data.offset.`,
      )
    }
    notes.push(
      `Cut into ${plural(windows, 'window')} of ${plural(this.points, 'point')} at ${this.rate} Hz, which cover ${formatDuration(covered)} of ${formatDuration(seconds)}.`,
    )
    if (this.resampled.size > 0) notes.push(`Resampled to that rate: ${listSome([...this.resampled])}.`)
    if (this.source.band) notes.push(describeBand(this.source.band))
    if (gaps > 0) {
      notes.push(`No window reaches across any of the ${plural(gaps, 'gap or change', 'gaps or changes')} of subject.`)
    }
    if (missing > 0) warnings.push(missingWarning(this.source, plural(missing, 'value is', 'values are')))
    if (forModel && short > this.barren.length) {
      const message = `${plural(short, 'stretch between gaps is', 'stretches between gaps are')} shorter than the model's window of ${window} s, and not predicted.`
      warnings.push({ code: 'short-stretches', message })
    }
    if (this.barren.length > 0) {
      const cause = forModel ? 'too short' : 'too short or without an annotation that holds one'
      const message = `${plural(this.barren.length, 'recording gives', 'recordings give')} no window, being ${cause}: ${listSome(this.barren)}.`
      warnings.push({ code: 'unused-recordings', message })
    }
    if (unused > 0) {
      const message = `${plural(unused, 'annotation gives', 'annotations give')} no window, being too short, without a label, or outside the recording.`
      warnings.push({ code: 'unused-annotations', message })
    }
  }

  private readonly knows = (label: string): boolean => this.source.forModel?.knows?.(label) ?? false

  /** A prediction is not held to annotations that it could not be scored on. */
  private isWanted({ label }: Annotation): boolean {
    return !this.source.forModel || (label !== null && this.knows(label))
  }

  private layoutOf({ start, seconds }: Stretch): Layout {
    const { rate, points, stride } = this
    return { start, offset: this.source.offset ?? 0, rate, length: Math.round(seconds * rate), points, stride }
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
    if (own !== rate) this.resampled.add(`${name} from ${own} Hz`)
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
