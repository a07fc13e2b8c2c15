import { listSome } from '../../format'
import { colourOf } from '../../palette'
import { markup, type Markup } from '../../figures/markup'
import { dot, path, plot } from '../../report/plot'
import type { TaskReport } from '../report'
import { signalReport, summariseLabelled } from '../signal-report'
import { agreementOf, plotsOf, type AgreementPlot } from './agreement'
import { regressCsv } from './csv'

const MOST_TARGETS_DRAWN = 3
const MOST_POINTS_DRAWN = 400

function draw({ title, across, up, points, guides }: AgreementPlot, subject: string): Markup {
  return plot(
    `${title}, for ${subject}. Upwards: ${up.toLowerCase()}.`,
    across,
    [...points, ...guides.flat()],
    (place) => [
      markup`<g opacity="0.45">${points.map((point) => dot(place(point), colourOf(0)))}</g>`,
      ...guides.map(
        (guide) => markup`<polyline points="${path(guide.map(place))}" stroke="#5b6372" stroke-dasharray="4 4"/>`,
      ),
    ],
  )
}

export const regressReport: TaskReport = {
  ...signalReport,
  csv: regressCsv,
  outputs: (names) => `with the ${names.length === 1 ? 'target' : 'targets'} ${listSome(names, 12)}`,
  output: { title: 'Target', count: 'Samples' },
  strata: 'quantiles of the targets',
  method: () => "each target was scaled by its mean and sd in the fold's training part, and scored in its own units",
  loss: () => 'the mean squared error of the scaled targets',
  figures: (rows, names, run) =>
    names
      .slice(0, MOST_TARGETS_DRAWN)
      .flatMap((name, target) =>
        plotsOf(agreementOf(rows, target, MOST_POINTS_DRAWN)).map((own) => draw(own, `${name} in ${run}`)),
      ),
  meanings: ({ classes }) => ({ prediction: `${listSome(classes, 64)}, in the units of the training data` }),
  summarise: (prediction) => summariseLabelled(prediction, ['rmse', 'r2']),
}
