import { tally } from '../../arrays'
import { listSome } from '../../format'
import { countClasses, listClasses } from '../../report/census'
import { cite } from '../../report/references'
import type { TaskReport } from '../report'
import { signalReport, summariseLabelled } from '../signal-report'
import { classCsv } from './csv'
import { classify } from './spec'

export const classifyReport: TaskReport = {
  ...signalReport,
  csv: classCsv,
  count: countClasses,
  outputs: ({ length }, census, nouns) => `in ${length} classes${listClasses(census, nouns)}`,
  calibration: `temperature scaling (${cite('temperature')})`,
  loss: () => 'cross-entropy',
  meanings: ({ classes }) => ({ probabilities: `for the classes ${listSome(classes, 64)}` }),
  counts: (answers) => tally(classify.tabulate(answers).columns.predicted, answers.names.length),
  summarise: (prediction) => summariseLabelled(prediction, ['accuracy', 'f1']),
}
