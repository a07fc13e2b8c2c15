export type Cell = string | number

const DECIMAL = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i

export const isDecimal = (text: string): boolean => DECIMAL.test(text)

/** A count as it is shown, such as 12,000. */
const GROUPED = /^[1-9]\d{0,2}(,\d{3})+$/

/** Of what a person has typed into a field or a flag, perhaps as they saw it. Undefined if that is no number. */
export function numberFrom(typed: string): number | undefined {
  if (GROUPED.test(typed)) return Number(typed.replaceAll(',', ''))
  return isDecimal(typed) ? Number(typed) : undefined
}

function formatCell(cell: Cell): string {
  if (typeof cell === 'number') return String(cell)
  // A spreadsheet would run a cell that starts like a formula; the apostrophe keeps it text.
  const text = /^[=+\-@\t\r]/.test(cell) && !isDecimal(cell) ? `'${cell}` : cell
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text
}

export const csvLine = (cells: readonly Cell[]): string => `${cells.map(formatCell).join(',')}\n`

/** The shortest decimal that reads back as the same float32. */
export function shortestFloat32(value: number): number {
  for (let digits = 1; digits < 9; digits++) {
    const candidate = Number(value.toPrecision(digits))
    if (Math.fround(candidate) === value) return candidate
  }
  return Number(value.toPrecision(9))
}
