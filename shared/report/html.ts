// A report as one HTML file, with no script and nothing to fetch.
import { toYaml } from '../experiment/yaml'
import { colourOf } from '../palette'
import { confusionFigure, curveFigures, foldFigure, intervalFigure, sizeFigure } from './figures/runs'
import { markup, Markup } from '../figures/markup'
import { cautionsOf, methodsOf } from './methods/methods'
import { headlinesOf, isNumeric, scoredOf, textOf, titleOf, titlerFor, type Subject, type Table } from './tables/tables'

const MOST_CLASSES_IN_MATRIX = 25
const MOST_MATRICES = 6

const STYLE = new Markup(`
body { max-width: 940px; margin: 32px auto; padding: 0 20px; color: #1b1e25; background: #fff; font: 14px/1.55 Inter, system-ui, sans-serif; overflow-wrap: break-word }
h1 { font-size: 24px } h2 { margin-top: 32px; font-size: 17px; break-after: avoid }
.headline { font-size: 16px; font-weight: 600 }
.caution { padding: 6px 10px; border-left: 3px solid #8a5a00; background: #f6f0e4 }
.scrolls { overflow-x: auto } .figures { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 380px), 1fr)); gap: 20px; margin: 16px 0 }
table { width: 100%; border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums }
th, td { padding: 4px 8px; text-align: left } th { color: #5b6372; font-weight: 500 } tbody tr { border-top: 1px solid #dfe2e8 }
.number { text-align: right } td.number { white-space: nowrap } .confusion tr { border: 0 } .confusion td, .confusion th { padding: 3px; text-align: center }
figure { margin: 0; break-inside: avoid } figcaption, .legend { color: #5b6372; font-size: 12px }
.legend span { margin-right: 14px } .legend i { display: inline-block; width: 9px; height: 9px; margin-right: 5px }
svg { width: 100% } text { fill: #5b6372; font-size: 11px } text.name { fill: #1b1e25; font-size: 12px } .rule { stroke: #dfe2e8 } polyline { fill: none; stroke-width: 1.6 }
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

export function toHtml(subject: Subject, [first, ...others]: readonly Table[]): string {
  const nameOf = titlerFor(subject.comparison)
  const legend = subject.runs.map(
    ({ id }, index) => markup`<span><i style="background:${colourOf(index)}"></i>${nameOf(id)}</span> `,
  )
  const classified = scoredOf(subject).flatMap(({ id, pooled }) => (pooled?.confusion.length ? { id, pooled } : []))
  const matrices = classified
    .filter(({ pooled }) => pooled.confusion.length <= MOST_CLASSES_IN_MATRIX)
    .slice(0, MOST_MATRICES)
    .map(({ id, pooled }) => confusionFigure(nameOf(id), pooled))
  const undrawn =
    matrices.length < classified.length &&
    markup`<p class="legend">Matrices are drawn for the best ${MOST_MATRICES} runs, with up to ${MOST_CLASSES_IN_MATRIX} classes. "show ID --json" has any run's.</p>`
  const settings = scoredOf(subject).map(
    (run) => markup`<details><summary>${run.name} (${run.id})</summary><pre>${toYaml(run.settings)}</pre></details>\n`,
  )
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${titleOf(subject)}</title>
<style>${STYLE}</style>
</head>
<body>
<h1>${titleOf(subject)}</h1>
${headlinesOf(subject).map((text) => markup`<p class="headline">${text}</p>\n`)}
${cautionsOf(subject).map((text) => markup`<p class="caution">${text}</p>\n`)}
${tableOf(first)}
<h2>Figures</h2>
${intervalFigure(subject)}
<div class="figures">${foldFigure(subject)}${sizeFigure(subject)}${curveFigures(subject)}</div>
<p class="legend">${legend}</p>
<h2>Methods</h2>
<p>${methodsOf(subject)}</p>
${others.map(tableOf)}
${classified.length > 0 && markup`<h2>Confusion, pooled over folds</h2>\n<div class="figures">${matrices}</div>${undrawn}`}
${subject.taskFigures.length > 0 && markup`<h2>Predictions, pooled over folds</h2>\n<div class="figures">${subject.taskFigures}</div>`}
${settings.length > 0 && markup`<h2>Settings in full</h2>\n${settings}`}
</body>
</html>
`.text
}
