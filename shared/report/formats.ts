// A report in each of its formats.
import { csvLine } from '../csv'
import { InputError } from '../errors'
import { titleOf, type Contents } from './contents'
import { toHtml } from './html'
import { methodsOf, referencesOf } from './methods/methods'
import { cautionsOf, findingsOf, headlinesOf } from './results'
import { filledTables, tablesOfReport, type TableName } from './tables'
import { isNumeric, textOf, type Table } from './tables/cells'
import { oneLine } from './words'

export const REPORT_FORMATS = {
  html: { title: 'HTML, with figures', extension: 'html' },
  markdown: { title: 'Markdown', extension: 'md' },
  latex: { title: 'LaTeX', extension: 'tex' },
  csv: { title: 'CSV, of one table', extension: 'csv' },
} as const
export type ReportFormat = keyof typeof REPORT_FORMATS

/** Without units in the cells, so the header says them. */
const CSV_TITLES: Partial<Record<string, string>> = { 'Time a fold': 'Seconds a fold', Size: 'Bytes' }

const csvTable = ({ header, rows }: Table): string =>
  [
    header.map((title, column) => (typeof rows[0][column] === 'string' ? title : (CSV_TITLES[title] ?? title))),
    ...rows.map((row) => row.map((cell) => (typeof cell === 'string' ? cell : (cell.value ?? '')))),
  ]
    .map(csvLine)
    .join('')

export const markdownText = (text: string): string =>
  oneLine(text)
    .replace(/[\\`*_[\]<>|&~$]/g, '\\$&')
    .replace(/^[#=+-](?![\d.])/, '\\$&')

function markdownTable(table: Table): string {
  const line = (cells: readonly string[]): string => `| ${cells.join(' | ')} |\n`
  return [
    line(table.header.map(markdownText)),
    line(table.header.map((_, column) => (isNumeric(table, column) ? '--:' : ':--'))),
    ...table.rows.map((row) => line(row.map(textOf).map(markdownText))),
  ].join('')
}

const GREEK_NAMES =
  'alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi o pi rho varsigma sigma tau upsilon varphi chi psi omega'
/** The other capitals look like Latin ones, and have no command. */
const GREEK_CAPITALS = 'A B Gamma Delta E Z H Theta I K Lambda M N Xi O Pi P Sigma Sigma T Upsilon Phi X Psi Omega'

const lettersFrom = (first: string, names: string): [string, string][] =>
  names
    .split(' ')
    .map((name, place) => [String.fromCharCode(first.charCodeAt(0) + place), name.length > 1 ? `$\\${name}$` : name])

const GREEK = Object.fromEntries([...lettersFrom('α', GREEK_NAMES), ...lettersFrom('Α', GREEK_CAPITALS)])

const LATEX_ESCAPES: Record<string, string> = {
  '\\': '\\textbackslash{}',
  '~': '\\textasciitilde{}',
  '^': '\\textasciicircum{}',
  '<': '\\textless{}',
  '>': '\\textgreater{}',
  '|': '\\textbar{}',
  '±': '$\\pm$',
  '−': '$-$',
  ...GREEK,
  '₁': '$_1$',
  '²': '$^2$',
  '–': '--',
  '≥': '$\\geq$',
  '≤': '$\\leq$',
  µ: '$\\mu$',
  Ç: '\\c{C}',
  ç: '\\c{c}',
  Ö: '\\"{O}',
  '…': '\\dots{}',
  '“': '``',
  '”': "''",
  '"': "''",
  // A row that began with one of these would be read as an option of the line break before it.
  '[': '{[}',
  '*': '{*}',
}

const latexText = (text: string): string =>
  Array.from(oneLine(text), (character) => LATEX_ESCAPES[character] ?? character.replace(/[#$%&_{}]/, '\\$&')).join('')

function latexTable(table: Table): string {
  const line = (cells: readonly string[]): string => `    ${cells.map(latexText).join(' & ')} \\\\\n`
  const columns = table.header.map((_, column) => (isNumeric(table, column) ? 'r' : 'l')).join('')
  const rows = table.rows.map((row) => line(row.map(textOf))).join('')
  return `\\begin{table}\n  \\centering\n  \\caption{${latexText(table.title)}}\n  \\begin{tabular}{${columns}}\n    \\hline\n${line(table.header)}    \\hline\n${rows}    \\hline\n  \\end{tabular}\n\\end{table}\n`
}

function toMarkdown(contents: Contents): string {
  const methods = methodsOf(contents)
  const references = referencesOf(methods).map((entry) => `- ${markdownText(entry)}\n`)
  return [
    `# ${markdownText(titleOf(contents))}\n`,
    ...headlinesOf(contents).map((text) => `**${markdownText(text)}**\n`),
    ...findingsOf(contents).map((text) => `${markdownText(text)}\n`),
    ...cautionsOf(contents).map((text) => `> ${markdownText(text)}\n`),
    '## Methods\n',
    ...methods.map(({ heading, text }) => `**${heading}.** ${markdownText(text)}\n`),
    ...tablesOfReport(contents).map((table) => `## ${markdownText(table.title)}\n\n${markdownTable(table)}`),
    ...(references.length > 0 ? [`## References\n\n${references.join('')}`] : []),
  ].join('\n')
}

/** To be put into a document with \input. It needs no package. */
function toLatex(contents: Contents): string {
  const methods = methodsOf(contents)
  const references = referencesOf(methods).map((entry) => `  \\item ${latexText(entry)}\n`)
  const results = [...headlinesOf(contents), ...findingsOf(contents), ...cautionsOf(contents)]
  return [
    '\\paragraph{Methods}',
    ...methods.map(({ heading, text }) => `\\emph{${heading}.} ${latexText(text)}\n`),
    `\\paragraph{Results}\n${latexText(results.join(' '))}\n`,
    ...tablesOfReport(contents).map(latexTable),
    ...(references.length > 0
      ? [`\\paragraph{References}\n\\begin{itemize}\n${references.join('')}\\end{itemize}\n`]
      : []),
  ].join('\n')
}

/** With `only`, or as CSV, it is one bare table. */
export function renderReport(contents: Contents, format: ReportFormat, only?: TableName): string {
  if (format === 'html' && only) {
    throw new InputError('An HTML report has every table. For one alone, choose CSV, Markdown or LaTeX.')
  }
  if (format === 'html') return toHtml(contents)
  if (format !== 'csv' && !only) return (format === 'latex' ? toLatex : toMarkdown)(contents)
  const filled = filledTables(contents, format === 'csv' ? 'program' : 'person')
  const table = filled.find(({ name }) => name === (only ?? 'leaderboard'))
  if (!table) {
    throw new InputError(`These runs have no table of ${only}. They have ${filled.map(({ name }) => name).join(', ')}.`)
  }
  return { csv: csvTable, markdown: markdownTable, latex: latexTable }[format](table)
}
