// Audacity's exported labels: a start, an end and a text on each line, between tabs, with no header.
import { existsSync } from 'node:fs'
import { extname } from 'node:path'
import { InputError } from '#shared/errors'
import { formatCount } from '#shared/format'
import { LIMITS } from '#shared/limits'
import { linesOf } from '../../../files/text'
import type { Annotation } from '../../recordings/recording'

/** The decimal mark is that of the computer's language. */
const LABEL = /^(-?\d+(?:[.,]\d+)?)\t(-?\d+(?:[.,]\d+)?)(?:\t([^\t]*)\t*)?$/

/** A line that starts with a backslash has the frequencies of the label above it. */
const saysNothing = (text: string): boolean => text.trim() === '' || text.startsWith('\\')

export function isLabelTrack(path: string): boolean {
  for (const { text } of linesOf(path)) if (!saysNothing(text)) return LABEL.test(text)
  return false
}

export function readLabelTrack(path: string): Annotation[] {
  const annotations: Annotation[] = []
  for (const { number, text } of linesOf(path)) {
    if (saysNothing(text)) continue
    const cells = LABEL.exec(text)
    if (!cells) throw new InputError(`${path}, line ${number}: expected a start, an end and a label, between tabs.`)
    const [onset, end] = cells.slice(1, 3).map((cell) => Number(cell.replace(',', '.')))
    if (end < onset) throw new InputError(`${path}, line ${number}: this annotation ends before its onset.`)
    if (annotations.push({ onset, duration: end - onset, label: cells.at(3)?.trim() || null }) > LIMITS.annotations) {
      throw new InputError(`${path}: a recording may have up to ${formatCount(LIMITS.annotations)} annotations.`)
    }
  }
  return annotations
}

/** A .txt of the same name may also be a transcript. */
export function labelTrackBeside(path: string): string | undefined {
  const stem = path.slice(0, -extname(path).length)
  return [`${stem}.txt`, `${stem}.TXT`, `${path}.txt`].find((own) => existsSync(own) && isLabelTrack(own))
}
