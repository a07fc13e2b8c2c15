// Lays the answers for the windows of recordings out in time.
import { groupBy, range } from '#shared/arrays'
import { toMicroseconds } from '#shared/prediction/clock'
import type { Drawing, RecordingTimeline, Span, Timeline } from '#shared/prediction/timeline'
import type { PredictJob } from '#shared/runs/export'
import { Signals, signalsPath } from '../../datasets/cache'
import type { NewData } from '../../datasets/new-data'
import type { Course, WindowUse } from '../../datasets/recordings/course'
import type { Answered } from './answers'
import { envelopesOf, resolutionFor, type Excerpt } from './envelopes'
import { channelNamesOf } from './out-of-range'
import { joined, roundedProbability, spanOf, wordingFor, type Wording } from './spans'

/** Of one recording's annotations, after equal neighbours are joined. */
const MOST_DRAWN = 100_000

/** A window that has an answer. */
interface Window extends Pick<WindowUse, 'course' | 'isTrial' | 'span' | 'share'> {
  row: number
  sample: number
}

/** A window of the timeline, with its answer over the time that it stands for. */
interface Part {
  answer: Span
  excerpt: Excerpt
}

function partsOf(windows: readonly Window[], wording: Wording, length: number): Part[] {
  return windows.flatMap(({ row, sample, span: [start, end], share }) => {
    if (!share) return []
    const pointAt = (seconds: number): number => Math.round((length * (seconds - start)) / (end - start))
    const from = Math.min(length - 1, pointAt(share[0]))
    const to = Math.min(length, pointAt(share[1]))
    return { answer: spanOf(...share, wording.answerOf(row)), excerpt: { sample, from, to } }
  })
}

function annotationsOf(course: Course, data: NewData, wording: Wording): Pick<Drawing, 'truth' | 'others'> {
  const truth: Span[] = []
  const others: Span[] = []
  for (const { onset, duration, label } of course.annotations.toSorted((a, b) => a.onset - b.onset)) {
    const meaning = data.meaningOf(label)
    const isTruth = meaning.isKnown && (wording.shows === 'classes' || meaning.targets !== undefined)
    if (isTruth) truth.push(spanOf(onset, onset + duration, wording.truthOf(meaning)))
    else others.push(spanOf(onset, onset + duration, { label: meaning.label ?? label }))
  }
  return { truth: joined(truth).slice(0, MOST_DRAWN), others: joined(others).slice(0, MOST_DRAWN) }
}

function trialsOf(windows: readonly Window[], wording: Wording): Span[] {
  if (windows.every(({ share }) => share)) return []
  return windows.flatMap(({ isTrial, span, row }) => (isTrial ? spanOf(...span, wording.answerOf(row)) : []))
}

/** Undefined unless the data is continuous recordings. */
export function timelineOf(job: PredictJob, data: NewData, { rows, samples, answers }: Answered): Timeline | undefined {
  const { target } = job
  const all = range(rows.length).flatMap((row): Window[] => {
    const { use } = rows[row]
    return use ? [{ ...use, row, sample: samples[row] }] : []
  })
  if (all.length === 0) return undefined
  const wording = wordingFor(target, answers)
  const courses = [...groupBy(all, ({ course }) => course)].map(([course, windows]) => ({
    course,
    windows,
    parts: partsOf(windows, wording, target.input.length),
  }))
  const resolution = resolutionFor(
    courses.flatMap(({ parts }) => parts.map(({ excerpt }) => excerpt)),
    target.input.channels,
  )
  const signals = new Signals(signalsPath(job.scratch))
  const draw = ({ course, parts }: (typeof courses)[number]): Drawing => ({
    starts: parts.map(({ answer }) => answer.onset),
    ends: parts.map(({ answer }) => toMicroseconds(answer.onset + answer.duration)),
    ...(wording.shows === 'classes' && {
      confidence: parts.map(({ answer }) => roundedProbability(answer.probability ?? 0)),
    }),
    bins: resolution.bins,
    channels: envelopesOf(
      signals,
      parts.map(({ excerpt }) => excerpt),
      resolution,
      channelNamesOf(target),
    ),
    ...annotationsOf(course, data, wording),
  })
  try {
    const recordings = courses.map((own): RecordingTimeline => ({
      name: own.course.name,
      start: toMicroseconds(own.course.start),
      end: toMicroseconds(own.course.end),
      wall: own.course.clock.wall,
      events: joined(own.parts.map(({ answer }) => answer)),
      trials: trialsOf(own.windows, wording),
      drawing: job.isDrawn ? draw(own) : undefined,
    }))
    return { shows: wording.shows, names: wording.names, channels: target.input.channels, recordings }
  } finally {
    signals.close()
  }
}
