// Names and labels come from users' files, and a terminal would obey the control characters in them.

/** All but tabs and line feeds, and those that turn the direction of writing. */
const OBEYED = /[^\P{Cc}\t\n]|[\u202A-\u202E\u2066-\u2069]/gu

export const printable = (text: string): string => text.replace(OBEYED, '\uFFFD')

/** For a cell of a table, where a line break would pass for another row. */
export const onOneLine = (text: string): string => text.replace(/[\t\n]/g, ' ')

/** JSON escapes only the first 32 by itself. The value that is read back is the same. */
export const printableJson = (value: unknown): string =>
  JSON.stringify(value, null, 2).replace(OBEYED, (code) => `\\u${code.charCodeAt(0).toString(16).padStart(4, '0')}`)
