import type { Prediction } from '../runs/export'
import type { TaskName } from '.'
import { adaptReport } from './adapt/report'
import { autoencodeReport } from './autoencode/report'
import { classifyReport } from './classify/report'
import { multilabelReport } from './multilabel/report'
import { regressReport } from './regress/report'
import type { TaskReport } from './report'
import { segmentReport } from './segment/report'
import { suggestReport } from './suggest/report'

export const taskReports: Record<TaskName, TaskReport> = {
  classify: classifyReport,
  autoencode: autoencodeReport,
  adapt: adaptReport,
  segment: segmentReport,
  suggest: suggestReport,
  regress: regressReport,
  multilabel: multilabelReport,
}

export function reportOf(settings: { task: TaskName; segment?: object }): TaskReport {
  const report = taskReports[settings.task]
  return report.variantFor?.(settings) ?? report
}

export const summarisePrediction = (prediction: Prediction): string => reportOf(prediction).summarise(prediction)
