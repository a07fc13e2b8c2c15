// What is said of a dataset's recordings once they have been cut.
import { InputError } from '#shared/errors'
import { formatDuration, listSome, plural } from '#shared/format'
import type { Warning } from '#shared/samples/dataset'
import { NO_LABELS_ADVICE, type Findings, type Source } from '../formats/reader'
import { missingWarning } from '../signals/missing'
import { describeBand } from './band'

export class CutCounts {
  windows = 0
  /** Annotations that gave no window. */
  unused = 0
  /** Events without a label. */
  unlabelled = 0
  /** Marks of bad stretches, and the windows that touch one. */
  marks = 0
  bad = 0
  /** Values that were filled in. */
  missing = 0
  gaps = 0
  /** Stretches that gave no window. */
  short = 0
  seconds = 0
  /** The seconds that lie in a window. */
  covered = 0
  sawLabel = false
  /** Recordings that gave no window. */
  readonly barren: string[] = []
  readonly resampled = new Set<string>()
}

function leftOutWarnings({ marks, bad, unlabelled }: CutCounts, { forModel }: Source): Warning[] {
  const marked = plural(marks, 'stretch is', 'stretches are')
  const fate = forModel ? 'predicted but not scored' : 'left out'
  const touching = bad > 0 ? `, with ${plural(bad, 'window that touches', 'windows that touch')} one` : ''
  const events = plural(unlabelled, 'event is', 'events are')
  return [
    ...(marks > 0 ? [{ code: 'bad-stretches', message: `${marked} marked bad, and ${fate}${touching}.` }] : []),
    ...(unlabelled > 0 && !forModel
      ? [{ code: 'unlabelled-events', message: `${events} left out for being n/a or without a label.` }]
      : []),
  ]
}

export function reportCut(
  counts: CutCounts,
  source: Source,
  { points, rate }: Record<'points' | 'rate', number>,
  { notes, warnings }: Findings,
): void {
  const { windows, unused, missing, gaps, seconds, covered, short, barren, resampled, sawLabel } = counts
  const { path, window, forModel } = source
  if (windows === 0 && forModel) {
    throw new InputError(`${path}: no stretch without a gap is as long as the model's window of ${window} s.`)
  }
  if (windows === 0 && !sawLabel) {
    throw new InputError(`${path}: no annotation or row has a label. ${NO_LABELS_ADVICE}`)
  }
  if (windows === 0 && counts.bad > 0) {
    throw new InputError(
      `${path}: every window of ${window} s touches a stretch that is marked bad. Lower data.window.`,
    )
  }
  if (windows === 0) {
    throw new InputError(
      `${path}: no window of ${window} s fits inside an annotation and the recording. Lower data.window or data.offset.`,
    )
  }
  notes.push(
    `Cut into ${plural(windows, 'window')} of ${plural(points, 'point')} at ${rate} Hz, which cover ${formatDuration(covered)} of ${formatDuration(seconds)}.`,
  )
  if (resampled.size > 0) notes.push(`Resampled to that rate: ${listSome([...resampled])}.`)
  if (source.band) notes.push(describeBand(source.band))
  if (gaps > 0) {
    notes.push(`No window reaches across any of the ${plural(gaps, 'gap or change', 'gaps or changes')} of subject.`)
  }
  warnings.push(...leftOutWarnings(counts, source))
  if (missing > 0) warnings.push(missingWarning(source, plural(missing, 'value is', 'values are')))
  if (forModel && short > barren.length) {
    const message = `${plural(short, 'stretch between gaps is', 'stretches between gaps are')} shorter than the model's window of ${window} s, and not predicted.`
    warnings.push({ code: 'short-stretches', message })
  }
  if (barren.length > 0) {
    const cause = forModel ? 'too short' : 'too short or without an annotation that holds one'
    const message = `${plural(barren.length, 'recording gives', 'recordings give')} no window, being ${cause}: ${listSome(barren)}.`
    warnings.push({ code: 'unused-recordings', message })
  }
  if (unused > 0) {
    const message = `${plural(unused, 'annotation gives', 'annotations give')} no window, being too short or outside the recording.`
    warnings.push({ code: 'unused-annotations', message })
  }
}
