// Workbooks for tests, written as XML by hand so that each program's habits can be had.
import { strToU8, zipSync } from 'fflate'

const MAIN = 'http://schemas.openxmlformats.org/spreadsheetml/2006/main'
const RELATION = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships'

export const STYLES = { date: 1, time: 2, stamp: 3, elapsed: 4, days: 5 }
const STYLES_XML = `<styleSheet xmlns="${MAIN}"><numFmts><numFmt numFmtId="164" formatCode="yyyy\\-mm\\-dd\\ hh:mm:ss.000"/><numFmt numFmtId="165" formatCode="[Red]0.0 &quot;days&quot;"/></numFmts><cellStyleXfs><xf numFmtId="14"/></cellStyleXfs><cellXfs>${[0, 14, 21, 164, 46, 165].map((id) => `<xf numFmtId="${id}"/>`).join('')}</cellXfs></styleSheet>`

const escaped = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;')
const lettersOf = (column) =>
  (column >= 26 ? lettersOf(Math.floor(column / 26) - 1) : '') + String.fromCharCode(65 + (column % 26))
const relations = (list) =>
  `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">${list.map(([type, target], id) => `<Relationship Id="r${id}" Type="${RELATION}/${type}" Target="${target}"/>`).join('')}</Relationships>`

/**
 * The parts of a workbook by their names. `sheets` has rows of cells by each sheet's name, or `{ rows, merges, state }`. A
 * cell is null, a number, a text, a boolean, or `{ v, f, t, s, xml }` as the format names them.
 */
export function xlsxParts(sheets, { inline = false, prefix = '', references = true, settings = '' } = {}) {
  const strings = []
  function cellXml(cell, reference) {
    if (cell === null || cell === undefined) return references ? '' : '<c/>'
    let own = typeof cell === 'object' ? cell : { v: cell }
    if (typeof cell === 'boolean') own = { t: 'b', v: Number(cell) }
    else if (typeof cell === 'string' && inline) own = { t: 'inlineStr', xml: `<is><t>${escaped(cell)}</t></is>` }
    else if (typeof cell === 'string') own = { t: 's', v: strings.push(`<si><t>${escaped(cell)}</t></si>`) - 1 }
    const { t, s, f, v, xml = '' } = own
    const attributes = Object.entries({ r: references ? reference : undefined, t, s })
      .flatMap(([name, value]) => (value === undefined ? [] : ` ${name}="${value}"`))
      .join('')
    return `<c${attributes}>${f ? `<f>${escaped(f)}</f>` : ''}${v === undefined ? '' : `<v>${v}</v>`}${xml}</c>`
  }
  const rowXml = (cells, row) =>
    `<row${references ? ` r="${row + 1}"` : ''}>${cells.map((cell, column) => cellXml(cell, `${lettersOf(column)}${row + 1}`)).join('')}</row>`
  const prefixed = (xml) =>
    prefix ? xml.replace(/<(\/?)(?=\w)/g, `<$1${prefix}:`).replace('xmlns=', `xmlns:${prefix}=`) : xml
  const all = Object.entries(sheets).map(([name, sheet]) => ({
    name,
    ...(Array.isArray(sheet) ? { rows: sheet } : sheet),
  }))
  const parts = all.map(({ rows, merges = [] }, index) => [
    `xl/worksheets/sheet${index + 1}.xml`,
    prefixed(
      `<worksheet xmlns="${MAIN}"><sheetData>${rows.map(rowXml).join('')}</sheetData><mergeCells>${merges.map((range) => `<mergeCell ref="${range}"/>`).join('')}</mergeCells></worksheet>`,
    ),
  ])
  const listed = all.map(
    ({ name, state = 'visible' }, id) =>
      `<sheet name="${escaped(name)}" sheetId="${id + 1}" state="${state}" r:id="r${id}"/>`,
  )
  return {
    '_rels/.rels': relations([['officeDocument', 'xl/workbook.xml']]),
    'xl/workbook.xml': prefixed(
      `<workbook xmlns="${MAIN}" xmlns:r="${RELATION}"><sheets>${listed.join('')}</sheets>${settings}</workbook>`,
    ),
    'xl/_rels/workbook.xml.rels': relations([
      ...parts.map(([name]) => ['worksheet', prefix ? `/${name}` : name.slice(3)]),
      ['styles', 'styles.xml'],
      ['sharedStrings', 'sharedStrings.xml'],
    ]),
    'xl/styles.xml': prefixed(STYLES_XML),
    'xl/sharedStrings.xml': prefixed(`<sst xmlns="${MAIN}">${strings.join('')}</sst>`),
    ...Object.fromEntries(parts),
  }
}

export const zipped = (parts) =>
  Buffer.from(
    zipSync(
      Object.fromEntries(
        Object.entries(parts).map(([name, content]) => [
          name,
          typeof content === 'string' ? strToU8(content) : content,
        ]),
      ),
      { mtime: '2024-01-01', level: 1 },
    ),
  )

export const xlsxBytes = (sheets, options) => zipped(xlsxParts(sheets, options))
