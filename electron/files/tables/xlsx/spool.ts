// A sheet's rows, kept in a scratch file that is read many times faster than their XML.
import { closeSync, existsSync, openSync, readFileSync, writeFileSync } from 'node:fs'
import { deserialize, serialize } from 'node:v8'
import { readAt } from '../../disk'
import { TypedRow } from '../rows'
import { spellAsExcel } from './cells'
import type { SheetTable } from './sheet-table'

type Stored = Pick<TypedRow, 'line' | 'numbers' | 'texts' | 'emptyAbove'>

const BATCH_CELLS = 2 ** 14

function write(table: SheetTable, file: string): void {
  const descriptor = openSync(file, 'w')
  let batch: Stored[] = []
  function flush(): void {
    const bytes = serialize(batch)
    writeFileSync(descriptor, Uint32Array.of(bytes.length))
    writeFileSync(descriptor, bytes)
    batch = []
  }
  try {
    for (const { line, numbers, texts, emptyAbove } of table.rows()) {
      if (batch.push({ line, numbers, texts, emptyAbove }) * numbers.length > BATCH_CELLS) flush()
    }
    flush()
  } finally {
    closeSync(descriptor)
  }
}

function* read(file: string): Generator<TypedRow> {
  const descriptor = openSync(file, 'r')
  try {
    const length = new Uint32Array(1)
    for (let position = 0; readAt(descriptor, length, position) > 0; position += length.byteLength + length[0]) {
      const bytes = Buffer.allocUnsafe(length[0])
      readAt(descriptor, bytes, position + length.byteLength)
      for (const { line, numbers, texts, emptyAbove } of deserialize(bytes) as Stored[]) {
        yield new TypedRow(line, numbers, texts, spellAsExcel, emptyAbove)
      }
    }
  } finally {
    closeSync(descriptor)
  }
}

/** Parses the sheet unless `file` has it already. */
export function spooled(table: SheetTable, file: string): { notes: string[]; rows: () => Generator<TypedRow> } {
  const notesFile = `${file}.json`
  if (!existsSync(notesFile)) {
    write(table, file)
    writeFileSync(notesFile, JSON.stringify([...table.notes]))
  }
  return { notes: JSON.parse(readFileSync(notesFile, 'utf8')) as string[], rows: () => read(file) }
}
