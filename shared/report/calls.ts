import { z } from 'zod'
import { ids, margin, returning } from '../api/call'
import { keysOf } from '../arrays'
import { pathSchema } from '../experiment/fields'
import { FIGURE_WIDTHS, WIDTH_LIMITS } from '../figures/figure'
import { rescoring } from '../scores/calls'
import { PAIRINGS } from '../scores/compare/comparison'
import { METRIC_NAMES } from '../scores/metrics'
import { REPORT_FORMATS } from './formats'
import { TABLES } from './tables'

/** A sweep's id may be among `ids`. Without `by`, runs are paired by subject if each leads with that score. */
const reported = rescoring.extend({
  ids: ids.min(1),
  metric: z.enum(METRIC_NAMES).optional(),
  margin,
  by: z.enum(PAIRINGS).optional(),
})

export type ReportRequest = z.output<typeof reported>

const { least, most } = WIDTH_LIMITS
const WIDTH_RULE = `A figure's width is single, double, or ${least} to ${most} millimetres.`

export const reportCalls = {
  /** With `table`, the text is that table alone. */
  writeReport: returning<string>().takes(
    reported.extend({
      format: z.enum(keysOf(REPORT_FORMATS)).default('html'),
      table: z.enum(keysOf(TABLES)).optional(),
    }),
  ),
  /** The report's figures as SVG files, with a file of their captions, in a new or empty folder. */
  writeFigures: returning<{ path: string; millimetres: number; figures: { name: string; caption: string }[] }>().takes(
    reported.extend({
      path: pathSchema,
      width: z
        .union([z.enum(keysOf(FIGURE_WIDTHS)), z.number().min(least, WIDTH_RULE).max(most, WIDTH_RULE)], WIDTH_RULE)
        .default('single'),
    }),
  ),
}
