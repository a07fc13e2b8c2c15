import { tally } from '../../arrays'
import { listSome } from '../../format'
import type { TaskReport } from '../report'
import { signalReport, summariseLabelled } from '../signal-report'
import { classCsv } from './csv'
import { classify } from './spec'

export const classifyReport: TaskReport = {
  ...signalReport,
  csv: classCsv,
  outputs: ({ length }) => `in ${length} classes`,
  calibration: 'temperature scaling',
  loss: () => 'cross-entropy',
  meanings: ({ classes }) => ({ probabilities: `for the classes ${listSome(classes, 64)}` }),
  counts: (answers) => tally(classify.tabulate(answers).columns.predicted, answers.names.length),
  summarise: (prediction) => summariseLabelled(prediction, ['accuracy', 'f1']),
}
