// A report as one HTML file, with no script and nothing to fetch.
import { toYaml } from '../experiment/yaml'
import { FIGURE_WIDTHS, type Figure } from '../figures/figure'
import { markup, Markup } from '../figures/markup'
import { svgOf } from '../figures/svg'
import { MOST_DETAILED, scoredOf, titleOf, type Contents } from './contents'
import { figuresOf } from './figures'
import { MOST_CLASSES_IN_MATRIX } from './figures/predictions'
import { methodsOf, referencesOf } from './methods/methods'
import { cautionsOf, findingsOf, headlinesOf } from './results'
import { tablesOfReport, type TableName } from './tables'
import { isNumeric, textOf, type Table } from './tables/cells'

/** These come before the figures, and the others after the methods. */
const LEADING_TABLES: TableName[] = ['cohort', 'characteristics', 'leaderboard', 'scores', 'pairs']

const STYLE = new Markup(`
body { max-width: 940px; margin: 32px auto; padding: 0 20px; color: #1b1e25; background: #fff; font: 14px/1.55 Inter, system-ui, sans-serif; overflow-wrap: break-word }
h1 { font-size: 24px } h2 { margin-top: 32px; font-size: 17px; break-after: avoid }
.headline { font-size: 16px; font-weight: 600 }
.caution { padding: 6px 10px; border-left: 3px solid #8a5a00; background: #f6f0e4 }
.scrolls { overflow-x: auto } .figures { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 380px), 1fr)); gap: 20px; margin: 16px 0 }
table { width: 100%; border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums }
th, td { padding: 4px 8px; text-align: left } th { color: #5b6372; font-weight: 500 } tbody tr { border-top: 1px solid #dfe2e8 }
.number { text-align: right } td.number { white-space: nowrap }
figure { margin: 0; break-inside: avoid } figure > svg { width: 100%; height: auto } figcaption, .note { color: #5b6372; font-size: 12px }
.references { padding: 0; list-style: none; font-size: 13px } .references li { padding-left: 2em; text-indent: -2em }
pre { font-size: 12px; white-space: pre-wrap }
`)

function tableOf(table: Table): Markup {
  const classOf = (column: number): Markup | false => isNumeric(table, column) && markup` class="number"`
  const classes = table.header.map((_, column) => classOf(column))
  const rows = table.rows.map(
    (row) => markup`<tr>${row.map((cell, column) => markup`<td${classes[column]}>${textOf(cell)}</td>`)}</tr>\n`,
  )
  return markup`<h2>${table.title}</h2>\n<div class="scrolls"><table><thead><tr>${table.header.map((title, column) => markup`<th${classes[column]}>${title}</th>`)}</tr></thead><tbody>\n${rows}</tbody></table></div>\n`
}

const figureOf = (figure: Figure, place: number): Markup =>
  markup`<figure>${svgOf(figure, FIGURE_WIDTHS.single.millimetres)}<figcaption><b>Figure ${place + 1}.</b> ${figure.caption}</figcaption></figure>\n`

function undrawnNote(contents: Contents): Markup | false {
  const classified = scoredOf(contents).filter(({ pooled }) => pooled?.confusion.length)
  return (
    (classified.length > MOST_DETAILED || classified.some(({ classes }) => classes.length > MOST_CLASSES_IN_MATRIX)) &&
    markup`<p class="note">Matrices are drawn for the best ${MOST_DETAILED} runs, with up to ${MOST_CLASSES_IN_MATRIX} classes. "show ID --json" has any run's.</p>`
  )
}

export function toHtml(contents: Contents): string {
  const tables = tablesOfReport(contents)
  const figures = figuresOf(contents)
  const methods = methodsOf(contents)
  const references = referencesOf(methods).map((entry) => markup`<li>${entry}</li>\n`)
  const settings = scoredOf(contents).map(
    (run) => markup`<details><summary>${run.name} (${run.id})</summary><pre>${toYaml(run.settings)}</pre></details>\n`,
  )
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${titleOf(contents)}</title>
<style>${STYLE}</style>
</head>
<body>
<h1>${titleOf(contents)}</h1>
${headlinesOf(contents).map((text) => markup`<p class="headline">${text}</p>\n`)}
${findingsOf(contents).map((text) => markup`<p>${text}</p>\n`)}
${cautionsOf(contents).map((text) => markup`<p class="caution">${text}</p>\n`)}
${tables.filter(({ name }) => LEADING_TABLES.includes(name)).map(tableOf)}
${figures.length > 0 && markup`<h2>Figures</h2>\n<div class="figures">${figures.map(figureOf)}</div>${undrawnNote(contents)}`}
<h2>Methods</h2>
${methods.map(({ heading, text }) => markup`<p><b>${heading}.</b> ${text}</p>\n`)}
${references.length > 0 && markup`<h2>References</h2>\n<ul class="references">${references}</ul>`}
${tables.filter(({ name }) => !LEADING_TABLES.includes(name)).map(tableOf)}
${settings.length > 0 && markup`<h2>Settings in full</h2>\n${settings}`}
</body>
</html>
`.text
}
