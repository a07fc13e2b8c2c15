// A path as a person types or pastes it.

export const BLANK_PATH = 'The path is blank. Name a file or a folder.'

const QUOTED = /^(".*"|'.*'|“.*”|‘.*’)$/s

/** Without the spaces and quotes that come along from a file manager, a terminal or a document. */
export function unquoted(typed: string): string {
  const text = typed.trim()
  return QUOTED.test(text) ? text.slice(1, -1).trim() : text
}

/** The name of the file or folder, whichever separator its system uses. */
export const lastPartOf = (path: string): string => path.split(/[\\/]/).findLast(Boolean) ?? path
