import { GREY, type Figure, type Series } from '../../figures/figure'
import { listSome } from '../../format'
import { colourOf } from '../../palette'
import { describeTargets, type Census } from '../../report/census'
import { listOf } from '../../report/words'
import type { TaskReport } from '../report'
import { signalReport, summariseLabelled } from '../signal-report'
import { agreementOf, plotsOf, type AgreementPlot } from './agreement'
import { regressCsv } from './csv'

const MOST_TARGETS_DRAWN = 3
const MOST_POINTS_DRAWN = 400

const MOST_TARGETS_DESCRIBED = 6

function figureOf({ title, across, up, points, guides }: AgreementPlot, target: string, whose: string): Figure {
  const series: Series[] = [
    { mark: 'dots', points, colour: colourOf(0), opacity: 0.5 },
    ...guides.map((guide): Series => ({ mark: 'guide', points: guide, colour: GREY })),
  ]
  return {
    name: `${title} ${target}`,
    caption: `${title}, for ${target} in ${whose}.`,
    drawing: { kind: 'plot', x: { title: across }, y: { title: up }, series },
  }
}

function targetWords(names: readonly string[], { targets }: Census): string {
  if (names.length > MOST_TARGETS_DESCRIBED) return `with the continuous targets ${listSome(names, 12)}`
  const rounded = (value: number): string => String(Number(value.toPrecision(4))).replace('-', '−')
  const each = targets.map(({ name, mean, sd, least, most }) => {
    const spread = Number.isFinite(sd) ? `, SD ${rounded(sd)}` : ''
    return `“${name}” (mean ${rounded(mean)}${spread}, range ${rounded(least)} to ${rounded(most)})`
  })
  return `with the continuous ${names.length === 1 ? 'target' : 'targets'} ${listOf(each)}`
}

export const regressReport: TaskReport = {
  ...signalReport,
  csv: regressCsv,
  count: describeTargets,
  outputs: targetWords,
  output: { title: 'Target', count: 'Samples' },
  strata: 'quantiles of the targets',
  method: () =>
    'each target was standardised with the mean and SD of the training set, and scored in its original units',
  loss: () => 'the mean squared error of the standardised targets',
  figures(rows, names, run) {
    const whose = rows.count > MOST_POINTS_DRAWN ? `${run} (${MOST_POINTS_DRAWN} evenly spaced predictions)` : run
    return names
      .slice(0, MOST_TARGETS_DRAWN)
      .flatMap((name, target) =>
        plotsOf(agreementOf(rows, target, MOST_POINTS_DRAWN)).map((own) => figureOf(own, name, whose)),
      )
  },
  meanings: ({ classes }) => ({ prediction: `${listSome(classes, 64)}, in the units of the training data` }),
  summarise: (prediction) => summariseLabelled(prediction, ['rmse', 'r2']),
}
