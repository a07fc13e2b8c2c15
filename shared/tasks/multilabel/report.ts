import { sum } from '../../arrays'
import { isNetwork } from '../../experiment/network'
import { listSome, plural } from '../../format'
import { countLabels, listClasses } from '../../report/census'
import { cite } from '../../report/references'
import type { Run } from '../../runs/run'
import { columnsOf } from '../../scores/predictions'
import type { TaskReport } from '../report'
import { signalReport, summariseLabelled } from '../signal-report'
import { multilabelCsv } from './csv'
import { multilabel } from './spec'

function describeThresholds({ folds, settings }: Run): string {
  const part =
    !isNetwork(settings) || folds.every(({ sizes }) => sizes.validation > 0) ? 'inner split' : 'training part'
  return `each label had its own sigmoid output, and its own decision threshold, chosen to maximise F1 on the ${part}`
}

export const multilabelReport: TaskReport = {
  ...signalReport,
  csv: multilabelCsv,
  count: countLabels,
  outputs: ({ length }, census, nouns) =>
    `each with any number of ${plural(length, 'label')}${listClasses(census, nouns)}`,
  output: { title: 'Label', count: 'Samples with it' },
  strata: "each sample's rarest label",
  method: describeThresholds,
  averaging: 'the area under the ROC curve (AUC) and the average precision are macro averages over the labels',
  calibration: `Platt scaling (${cite('platt')})`,
  loss: () => 'the mean binary cross-entropy of the labels',
  meanings: ({ classes }) => ({
    probabilities: `for each of the labels ${listSome(classes, 64)} by itself`,
    thresholds: 'for each label, the probability from which it is predicted',
  }),
  counts(answers) {
    const { predicted } = multilabel.tabulate(answers).columns
    return answers.names.map((_, label) => sum(columnsOf(predicted, answers.count, label)))
  },
  summarise: (prediction) => summariseLabelled(prediction, ['auc', 'f1']),
}
