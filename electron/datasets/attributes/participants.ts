// BIDS's participants.tsv, which has a row for each subject.
import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { InputError } from '#shared/errors'
import { LIMITS } from '#shared/limits'
import { checkSize } from '../../files/text'
import type { Findings } from '../formats/reader'
import { openWithHeader } from '../formats/tables/sheet'
import { Roles } from '../roles/roles'
import { subjectKey } from '../roles/subject-names'
import { meaningOf } from '../roles/words'
import { cellReader } from './columns'
import type { Cell } from './cell'

/** In the dataset's folder, or beside its manifest. */
export function participantsFile(path: string, isFolder: boolean): string | undefined {
  const file = join(isFolder ? path : dirname(path), 'participants.tsv')
  return existsSync(file) ? file : undefined
}

const keyOf = (subject: string): string => subjectKey(subject.trim().replace(/^sub-/i, ''))

function readRows(path: string): Map<string, Cell[]> {
  checkSize(path, LIMITS.lineBytes, 'a table of participants')
  const sheet = openWithHeader(path)
  const header = sheet.first.cells
  const subjects = header.findIndex((name) => meaningOf(name) === 'subject')
  if (subjects < 0) throw new InputError(`${sheet.at(sheet.first.line)}: no column is named participant_id.`)
  const roles = new Roles(header, header.length, path)
  header.forEach((_, column) => roles.give(column, { role: 'ignored', why: 'It describes the subject.' }))
  const cellsOf = cellReader(roles)
  const rows = new Map<string, Cell[]>()
  for (const row of sheet.rows()) {
    const textIn = (column: number): string => sheet.nameIn(row, column) ?? ''
    rows.set(keyOf(textIn(subjects)), cellsOf(textIn))
  }
  return rows
}

/** Training needs nothing from the file, so a fault in it is only a warning. */
export function participantReader(path: string | undefined, { warnings }: Findings): (subject: string) => Cell[] {
  if (path === undefined) return () => []
  try {
    const rows = readRows(path)
    return (subject) => rows.get(keyOf(subject)) ?? []
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    warnings.push({ code: 'unread-files', message: `Not read: ${error.message}` })
    return () => []
  }
}
