// What a timeline is drawn as: the channels, and under them the predictions and the truth.
import { colourOf } from '#shared/palette'
import type { Drawing, RecordingTimeline, Span, Timeline } from '#shared/prediction/timeline'

const MOST_LABEL_LANES = 12
const MOST_VALUE_LANES = 6
const HEIGHTS = { signal: 46, band: 24, thin: 14, curve: 84, level: 36 }

/** Without a colour, it is grey. */
export interface Block extends Pick<Span, 'onset' | 'duration' | 'label'> {
  colour?: string
}

export interface Step extends Pick<Span, 'onset' | 'duration'> {
  value: number
}

export type Lane = { title: string; height: number; scale?: [low: number, high: number] } & (
  | { kind: 'signal'; bytes: string }
  | { kind: 'blocks'; blocks: Block[] }
  | { kind: 'steps'; predicted: Step[]; truth: Step[]; scale: [low: number, high: number] }
)

const endOf = ({ onset, duration }: Block): number => onset + duration

/** Where the truth is another label. Both are in order of their onsets, and no predictions overlap. */
export function disagreements(predicted: readonly Span[], truth: readonly Span[]): Block[] {
  const found: Block[] = []
  let first = 0
  for (const actual of truth) {
    while (first < predicted.length && endOf(predicted[first]) <= actual.onset) first++
    for (let at = first; at < predicted.length && predicted[at].onset < endOf(actual); at++) {
      const onset = Math.max(predicted[at].onset, actual.onset)
      const duration = Math.min(endOf(predicted[at]), endOf(actual)) - onset
      if (predicted[at].label !== actual.label && duration > 1e-5) found.push({ onset, duration })
    }
  }
  return found
}

/** A lane with nothing in it is left out. */
const blockLanes = (title: string, blocks: Block[], height = HEIGHTS.band): Lane[] =>
  blocks.length > 0 ? [{ kind: 'blocks', title, height, blocks }] : []

type Answers = Pick<RecordingTimeline, 'events' | 'trials'>
type LanesOf = (names: readonly string[], answers: Answers, drawing: Drawing) => Lane[]

const classLanes: LanesOf = (names, { events, trials }, { truth, starts, ends, confidence = [] }) => {
  const colours = new Map<string | undefined, string>(names.map((name, code) => [name, colourOf(code)]))
  const coloured = (spans: readonly Span[]): Block[] =>
    spans.map((span) => ({ ...span, colour: colours.get(span.label) }))
  const levels = confidence.map((value, at) => ({ onset: starts[at], duration: ends[at] - starts[at], value }))
  return [
    ...blockLanes('Predicted', coloured(events)),
    ...blockLanes('Predicted trials', coloured(trials)),
    ...blockLanes('True', coloured(truth)),
    // A model of trials is not meant to be right between them.
    ...blockLanes('Differs', trials.length > 0 ? [] : disagreements(events, truth), HEIGHTS.thin),
    { kind: 'steps', title: 'Probability', height: HEIGHTS.level, predicted: levels, truth: [], scale: [0, 1] },
  ]
}

const setLanes: LanesOf = (names, { events, trials }, { truth }) => [
  ...names.slice(0, MOST_LABEL_LANES).flatMap((name, label): Lane[] => {
    const laneOf = (title: string, spans: readonly Span[], colour?: string): Lane => ({
      kind: 'blocks',
      title,
      height: HEIGHTS.thin,
      blocks: spans.flatMap(({ onset, duration, values }) => (values?.[label] ? { onset, duration, colour } : [])),
    })
    return [laneOf(name, events, colourOf(label)), ...(truth.length > 0 ? [laneOf(`${name}, true`, truth)] : [])]
  }),
  ...blockLanes('Predicted trials', trials),
]

const valueLanes: LanesOf = (names, { events }, drawing) =>
  names.slice(0, MOST_VALUE_LANES).map((title, target): Lane => {
    const stepsOf = (spans: readonly Span[]): Step[] =>
      spans.map(({ onset, duration, values = [] }) => ({ onset, duration, value: values[target] }))
    const predicted = stepsOf(events)
    const truth = stepsOf(drawing.truth)
    const all = [...predicted, ...truth].map(({ value }) => value)
    const low = all.reduce((least, value) => Math.min(least, value), Infinity)
    const high = all.reduce((most, value) => Math.max(most, value), -Infinity)
    return { kind: 'steps', title, height: HEIGHTS.curve, predicted, truth, scale: [low, high] }
  })

const ANSWER_LANES: Record<Timeline['shows'], LanesOf> = { classes: classLanes, sets: setLanes, values: valueLanes }

export const lanesOf = ({ shows, names }: Timeline, answers: Answers, drawing: Drawing): Lane[] => [
  ...drawing.channels.map(({ name, low, high, bytes }): Lane => ({
    kind: 'signal',
    title: name,
    height: HEIGHTS.signal,
    scale: [low, high],
    bytes,
  })),
  ...ANSWER_LANES[shows](names, answers, drawing),
  ...blockLanes('Annotations', drawing.others),
]

/** How many of the timeline's labels or values have no lane. */
export function countLeftOut({ shows, names }: Timeline): number {
  const most = { classes: Infinity, sets: MOST_LABEL_LANES, values: MOST_VALUE_LANES }
  return Math.max(0, names.length - most[shows])
}
