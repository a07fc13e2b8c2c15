import { openTable, storedNumberIn } from '#electron/files/table'
import { range } from '#shared/arrays'

/** Each as wide as the first, with numbers where the file stores those. */
export function cellsOf(path, options) {
  const rows = [...openTable(path, options).rows()]
  return rows.map((row) =>
    range(rows[0].cells.length).map((column) => {
      const number = storedNumberIn(row, column)
      return Number.isNaN(number) ? (row.cells[column] ?? '') : number
    }),
  )
}

export function columnsOf(path, options) {
  const [names, ...rows] = cellsOf(path, options)
  return Object.fromEntries(names.map((name, column) => [name, rows.map((cells) => cells[column])]))
}

export function errorOf(work) {
  try {
    work()
  } catch (error) {
    return error
  }
  throw new Error('Nothing was thrown.')
}
