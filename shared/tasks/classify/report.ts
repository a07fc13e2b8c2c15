import { listSome } from '../../format'
import type { TaskReport } from '../report'
import { signalReport, summariseLabelled } from '../signal-report'
import { classCsv } from './csv'

export const classifyReport: TaskReport = {
  ...signalReport,
  csv: classCsv,
  outputs: ({ length }) => `in ${length} classes`,
  loss: () => 'cross-entropy',
  meanings: ({ classes }) => ({ probabilities: `for the classes ${listSome(classes, 64)}` }),
  summarise: (prediction) => summariseLabelled(prediction, ['accuracy', 'f1']),
}
