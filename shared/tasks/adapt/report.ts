import { classifyReport } from '../classify/report'
import type { TaskReport } from '../report'

export const adaptReport: TaskReport = {
  ...classifyReport,
}
