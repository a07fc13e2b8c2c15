// The report of runs or sweeps, and its figures as files.
import { extname } from 'node:path'
import { Option, type Command } from 'commander'
import type { Parsed, Result } from '#shared/api/contract'
import { keysOf } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { FIGURE_WIDTHS } from '#shared/figures/figure'
import { plural } from '#shared/format'
import { CAPTIONS_FILE } from '#shared/report/figures/files'
import { REPORT_FORMATS, type ReportFormat } from '#shared/report/formats'
import { TABLES } from '#shared/report/tables/index'
import { PAIRINGS } from '#shared/scores/compare/comparison'
import { METRIC_NAMES } from '#shared/scores/metrics'
import { answer, collect, MARGIN_HELP, numberOrText, OVERWRITE_HELP, tell, withService } from '../session'
import { MERGE_HELP, parseMerge, POSITIVE_HELP } from './results'

interface ReportOptions extends Partial<Omit<Parsed<'writeReport'>, 'ids' | 'merge'>> {
  merge?: string[]
  out?: string
  overwrite?: boolean
  figures?: string
  width?: Parsed<'writeFigures'>['width']
}

function formatFor({ format, out = '', table }: ReportOptions): ReportFormat {
  const ending = extname(out).toLowerCase()
  const implied = keysOf(REPORT_FORMATS).find((name) => `.${REPORT_FORMATS[name].extension}` === ending)
  return format ?? implied ?? (table ? 'csv' : 'html')
}

const figuresText = ({ path, millimetres, figures }: Result<'writeFigures'>): string =>
  `${plural(figures.length, 'figure')}, ${millimetres} mm wide, in ${path}. Their captions are in ${CAPTIONS_FILE}.`

function report(ids: string[], options: ReportOptions, command: Command): Promise<void> {
  const { out, overwrite, table, figures: folder, width, metric, margin, by, positive, merge = [] } = options
  if (width !== undefined && folder === undefined) {
    throw new InputError('--width is for --figures. Name a folder there.')
  }
  const request = { ids, metric, margin, by, positive, merge: parseMerge(merge) }
  const format = formatFor(options)
  const wantsText = folder === undefined || [out, options.format, table].some((given) => given !== undefined)
  const path = out ?? (wantsText && format === 'html' && process.stdout.isTTY ? `report-${ids[0]}.html` : undefined)

  return withService(async (api, service) => {
    const file = path === undefined ? undefined : service.outputFile(path, overwrite)
    const text = wantsText ? await api.writeReport({ ...request, format, table }) : undefined
    const figures = folder === undefined ? undefined : await api.writeFigures({ ...request, path: folder, width })
    if (text === undefined) return answer(command, { figures }, () => (figures ? figuresText(figures) : ''))
    if (figures) tell(figuresText(figures))
    if (!file) return answer(command, { format, text, figures }, () => text.trimEnd())
    await file.save(text)
    answer(command, { format, path: file.path, figures }, () => file.path)
  })
}

export function addReport(program: Command): void {
  const { single, double } = FIGURE_WIDTHS
  program
    .command('report <ids...>')
    .description('write the figures, tables and methods of runs or sweeps')
    .option('--out <file>', 'where to save it; its ending implies the format')
    .option('--overwrite', OVERWRITE_HELP)
    .addOption(
      new Option(
        '--format <name>',
        'the kind of document to write (default: by the ending of --out, or else html)',
      ).choices(keysOf(REPORT_FORMATS)),
    )
    .addOption(
      new Option('--table <name>', 'write only this table, without figures or methods').choices(keysOf(TABLES)),
    )
    .option('--figures <folder>', 'save each figure as SVG, in a new or empty folder')
    .option(
      '--width <size>',
      `with --figures, how wide they are: single (${single.millimetres} mm, the default), double (${double.millimetres} mm), or millimetres`,
      numberOrText,
    )
    .addOption(
      new Option(
        '--metric <name>',
        "the score to report (default: a sweep's own, else the one that the runs lead with)",
      ).choices(METRIC_NAMES),
    )
    .addOption(
      new Option(
        '--by <what>',
        'what scores are paired on (default: subject where each has one label, else fold)',
      ).choices(PAIRINGS),
    )
    .option('--merge <name=classes>', MERGE_HELP, collect)
    .option('--positive <class>', POSITIVE_HELP)
    .option('--margin <number>', MARGIN_HELP, numberOrText)
    .action(report)
}
