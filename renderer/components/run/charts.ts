// Which of a trained run's series are charted, and under which titles.
import { needsValidation } from '#shared/experiment/applies'
import type { NetworkSettings } from '#shared/experiment/schema'
import type { SeriesName, TrainingFigure } from '#shared/runs/curves'
import { loss } from '#shared/scores/metric'
import { metricWords, validationCurvesOf, type MetricName } from '#shared/scores/metrics'
import { specOf } from '#shared/tasks/index'
import { viewOf } from '../../tasks'

export interface RunChart {
  series: SeriesName
  title: string
  marksSkips?: boolean
}

/** The losses come first, side by side. The metric that chooses the weights is added if no other chart shows it. */
export function chartsOf(settings: NetworkSettings, everyStep: boolean): RunChart[] {
  const view = viewOf(settings)
  const titles = { loss: 'Training loss', ...view.trainingCurves?.(settings) }
  const [trainingLoss, ...ofTraining] = Object.entries(titles).map(([figure, title]): RunChart => ({
    series: `${everyStep ? 'step' : 'train'}/${figure as TrainingFigure}`,
    title,
    marksSkips: figure === 'loss',
  }))
  const ofValidation = (names: readonly MetricName[]): RunChart[] =>
    (needsValidation(settings) ? names : []).map((name) => ({
      series: `validation/${name}`,
      title: `Validation ${metricWords(name)}${view.validationNote?.(name) ?? ''}`,
    }))
  const usual = validationCurvesOf(settings)
  const { metric } = settings.train
  const isTheLoss = Object.entries(specOf(settings).metrics).some(
    ([name, own]) => name === metric && own.compute === loss.compute,
  )
  const isCharted = isTheLoss || usual.includes(metric)
  return [
    trainingLoss,
    ...ofValidation(usual.slice(0, 1)),
    ...ofTraining,
    ...ofValidation(usual.slice(1)),
    { series: 'step/lr', title: 'Learning rate' },
    ...ofValidation(isCharted ? [] : [metric]),
  ]
}
