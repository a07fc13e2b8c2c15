// A timeline as a table of events, in the form of BIDS's events.tsv.
import { csvLine, type Cell } from '../csv'
import { wallTime } from './clock'
import type { RecordingTimeline, Span, Timeline } from './timeline'

/** BIDS's word for a missing value. */
const ABSENT = 'n/a'

/** A cell is quoted, and kept from being a formula, as in CSV. Only a tab or a line break needs the quotes here. */
function tsvCell(cell: Cell): string {
  const text = csvLine([cell]).slice(0, -1)
  return /^"[^"\t\r\n]*"$/.test(text) ? text.slice(1, -1) : text
}

const tsvLine = (cells: readonly Cell[]): string => `${cells.map(tsvCell).join('\t')}\n`

type Columns = { header: string[]; cellsOf: (event: Span) => Cell[] }

const ANSWER_COLUMNS: Record<Timeline['shows'], (names: string[]) => Columns> = {
  classes: () => ({
    header: ['trial_type', 'probability'],
    cellsOf: ({ label = ABSENT, probability }) => [label, probability ?? ABSENT],
  }),
  sets: () => ({ header: ['trial_type'], cellsOf: ({ label = ABSENT }) => [label] }),
  values: (names) => ({
    header: names.length === 1 ? ['value'] : names.map((name) => `value_${name}`),
    cellsOf: ({ values = [] }) => values,
  }),
}

/** Several recordings are told apart by a column `file`, and their trials follow their timelines. */
export function eventsTable(
  { shows, names }: Timeline,
  recordings: readonly RecordingTimeline[],
  line: (cells: readonly Cell[]) => string = tsvLine,
): string {
  const { header, cellsOf } = ANSWER_COLUMNS[shows](names)
  const hasTimes = recordings.some(({ wall }) => wall)
  const hasTrials = recordings.some(({ trials }) => trials.length > 0)
  const hasFiles = recordings.length > 1
  const rows = recordings.flatMap(({ name, wall, events, trials }) =>
    [...events, ...trials].map((event, place) => [
      event.onset,
      event.duration,
      ...cellsOf(event),
      ...(hasTimes ? [wall ? wallTime(wall, event.onset) : ABSENT] : []),
      ...(hasTrials ? [Number(place >= events.length)] : []),
      ...(hasFiles ? [name] : []),
    ]),
  )
  const top = [
    'onset',
    'duration',
    ...header,
    ...(hasTimes ? ['time'] : []),
    ...(hasTrials ? ['trial'] : []),
    ...(hasFiles ? ['file'] : []),
  ]
  return [top, ...rows].map(line).join('')
}

/** The end of the stem of a file that annotates a recording of that name. */
export const ANNOTATION_SUFFIX = /[-_. ](events|annotations?|hypnogram|labels)$/

/** Not NAME_events.tsv, which beside the recording would be taken for the truth. */
const SUFFIX = '_desc-predicted_events.tsv'

/** A different name for the file of each recording. */
export function eventFileNames(recordings: readonly RecordingTimeline[]): string[] {
  const taken = new Set<string>()
  return recordings.map(({ name }) => {
    const stem = name
      .replace(/\.(csv|tsv|txt|xlsx|parquet|edf|bdf|vhdr|hea|set|wav|mat|h5)\b/i, '')
      .replace(/[^\p{L}\p{N}_-]+/gu, '_')
      .replace(/^_+|_+$/g, '')
      .slice(-60)
    let own = stem
    for (let number = 2; taken.has(own.toLowerCase()); number++) own = `${stem}_${number}`
    taken.add(own.toLowerCase())
    return own + SUFFIX
  })
}
