import type { TaskReport } from '../report'
import { classCsv } from './csv'

export const classifyReport: TaskReport = {
  csv: classCsv,
}
