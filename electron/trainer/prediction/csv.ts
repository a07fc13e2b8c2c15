// A prediction as CSV: a line for each row of the data, or each window of its recordings.
import { csvLine, type Cell } from '#shared/csv'
import { wallTime } from '#shared/prediction/clock'
import type { Target } from '#shared/runs/export'
import { reportOf } from '#shared/tasks/reports'
import type { NewRow } from '../../datasets/new-data'
import { hasTruth, type Answered } from './answers'

/** `place` is that among the answers, for a row that has one. Gives undefined for cells that are empty. */
interface Columns {
  header: string[]
  cellsOf(row: NewRow, place: number | undefined): readonly (Cell | undefined)[] | undefined
}

/** A column of ids keeps its name, unless it has none or one of ours. */
function namesForIds(given: readonly string[], ours: readonly string[]): string[] {
  const taken = new Set([...ours, ''])
  return given.map((own) => {
    let name = taken.has(own.toLowerCase()) ? 'id' : own
    for (let number = 2; taken.has(name.toLowerCase()); number++) name = `id_${number}`
    taken.add(name.toLowerCase())
    return name
  })
}

function timeOf({ use, origin }: NewRow): string | undefined {
  const wall = use?.course.clock.wall
  return wall && wallTime(wall, origin?.[1] ?? 0)
}

/** The windows of a recording cannot be laid beside a table of the user's, so they bring what is known of them. */
function columnsOfWindows(target: Target, rows: readonly NewRow[], { answers }: Answered): Columns[] {
  if (!rows[0].use) return []
  const truth = reportOf(target.settings).csv.truth?.(answers)
  const isKnown = (place: number | undefined): place is number =>
    place !== undefined && hasTruth(target, answers, place)
  const columns: Columns[] = []
  if (rows.some(({ use }) => use?.course.clock.wall)) {
    columns.push({ header: ['time'], cellsOf: (row) => [timeOf(row)] })
  }
  if (truth && answers.labels.some((_, place) => isKnown(place))) {
    columns.push({ header: truth.header, cellsOf: (_, place) => (isKnown(place) ? truth.cellsOf(place) : undefined) })
  }
  if (rows.some(({ use }) => !use?.share)) {
    columns.push({ header: ['trial'], cellsOf: ({ use }) => [Number(use?.isTrial)] })
  }
  return columns
}

export function csvOf(target: Target, rows: readonly NewRow[], answered: Answered): string {
  const answer = reportOf(target.settings).csv.answer(answered.answers)
  const [{ origin = [], ids = [] }] = rows
  const columns: Columns[] = [
    { header: answer.header, cellsOf: (_, place) => (place === undefined ? undefined : answer.cellsOf(place)) },
    { header: ['file', 'seconds'].slice(0, origin.length), cellsOf: (row) => row.origin },
    ...columnsOfWindows(target, rows, answered),
  ]
  const ours = ['sample', ...columns.flatMap(({ header }) => header), 'problem']
  const idNames = namesForIds(
    ids.map(([name]) => name),
    ours.map((name) => name.toLowerCase()),
  )
  columns.push({ header: idNames, cellsOf: (row) => row.ids?.map(([, cell]) => cell) })
  if (rows.some(({ problem }) => problem)) columns.push({ header: ['problem'], cellsOf: ({ problem }) => [problem] })

  const places = new Map(answered.rows.map((row, place) => [row, place]))
  const lines = rows.map((row, sample) => {
    const cells = columns.flatMap((own) => {
      const given = own.cellsOf(row, places.get(row))
      return own.header.map((_, column) => given?.at(column) ?? '')
    })
    return csvLine([sample, ...cells])
  })
  return csvLine(['sample', ...columns.flatMap(({ header }) => header)]) + lines.join('')
}
