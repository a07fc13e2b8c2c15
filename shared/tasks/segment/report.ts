import { metricsIn } from '../../scores/metrics'
import type { PredictionsCsv } from '../csv'
import type { TaskReport } from '../report'
import { firstScored } from './spec'

const csv: PredictionsCsv = {
  answer({ cases = [], names }) {
    const metrics = metricsIn(cases[0].metrics)
    const ofClasses = [...cases[0].byClass.entries()]
      .slice(firstScored(names))
      .flatMap(([code, own]) => metricsIn(own).map((metric) => ({ code, metric })))
    return {
      header: ['name', ...metrics, ...ofClasses.map(({ code, metric }) => `${metric}_${names[code]}`)],
      cellsOf: (row) => [
        cases[row].name,
        ...metrics.map((metric) => cases[row].metrics[metric] ?? ''),
        ...ofClasses.map(({ code, metric }) => cases[row].byClass[code][metric] ?? ''),
      ],
    }
  },
}

export const segmentReport: TaskReport = {
  csv,
}
