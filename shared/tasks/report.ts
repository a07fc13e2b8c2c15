// How a task's work is put into words, tables and figures.
import type { PredictionsCsv } from './csv'

export interface TaskReport {
  csv: PredictionsCsv
}
