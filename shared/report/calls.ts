import { z } from 'zod'
import { ids, margin, returning } from '../api/call'
import { keysOf } from '../arrays'
import { METRIC_NAMES } from '../scores/metrics'
import { REPORT_FORMATS } from './formats'
import { TABLES } from './tables/tables'

export const reportCalls = {
  /** A sweep's id may be among `ids`. With `table`, the text is that table alone. */
  writeReport: returning<string>().takes(
    z.strictObject({
      ids: ids.min(1),
      metric: z.enum(METRIC_NAMES).optional(),
      margin,
      format: z.enum(keysOf(REPORT_FORMATS)).default('html'),
      table: z.enum(keysOf(TABLES)).optional(),
    }),
  ),
}
