// Sweeps and the queue as a terminal shows them.
import { formatCount, formatMetric, formatSpread, plural } from '#shared/format'
import { marked } from '#shared/samples/leaks'
import { metricWords } from '#shared/scores/metrics'
import { describeStandstill, type Queue } from '#shared/scheduling/queue'
import { foldRowTitle } from '#shared/runs/describe-folds'
import { stateOf } from '#shared/runs/state'
import { describeSweepScore, RANKING_NOTE, type Sweep, type SweepPlan, type SweepSummary } from '#shared/sweep/sweep'
import { columns, dateText, foldsText, paragraphs, progressText, shareText, warningLines } from './text'

export const sweepProgressText = (sweep: SweepSummary): string =>
  shareText(sweep, `${sweep.finishedTrials} of ${plural(sweep.trialCount, 'trial')} done`)

export const sweepPlanText = ({ name, plan, trials }: SweepPlan): string =>
  paragraphs(
    `${name}: ${plural(trials.length, 'trial')} of ${plural(plan.folds.length, 'fold')}`,
    columns([
      ['Trial', 'Parameters'],
      ...trials.map((trial) => [trial.name, trial.parameters === null ? '–' : formatCount(trial.parameters)]),
    ]),
    foldsText(plan, false),
    warningLines(plan.warnings, plan.runtime.notice),
  )

export function sweepText(sweep: Sweep): string {
  const { id, name, design, trials, choices } = sweep
  const [inner, heldOut] = ['Inner', 'Held-out'].map((part) => `${part} ${metricWords(design.metric)}`)
  const ranking = trials.map((trial) => [
    ...[String(trial.rank ?? '–'), trial.id, trial.name],
    stateOf(trial) + (trial.foldsBehind > 0 ? `, ${plural(trial.foldsBehind, 'fold')} ended early` : ''),
    ...[trial.validation, trial.summary[design.metric]].map((own) => marked(formatSpread(own, design.metric), trial)),
  ])
  const chosen = choices.map((choice) => [
    ...[foldRowTitle(choice, sweep.repeats), trials.find((trial) => trial.id === choice.trial)?.name ?? choice.trial],
    ...[choice.validation, choice.metrics[design.metric]].map((own) => formatMetric(design.metric, own)),
  ])
  return paragraphs(
    `${name} (${id}): ${stateOf(sweep)}`,
    `${columns([['Rank', 'Id', 'Trial', 'Status', inner, heldOut], ...ranking])}\n${RANKING_NOTE}`,
    chosen.length > 0 && columns([['', 'Chose', inner, heldOut], ...chosen]),
    warningLines(sweep.warnings),
    trials
      .flatMap((trial) => (trial.error ? `${trial.name}: ${trial.error}` : []))
      .slice(0, 5)
      .join('\n'),
    describeSweepScore(sweep),
  )
}

export function sweepsText(sweeps: readonly SweepSummary[]): string {
  if (sweeps.length === 0) {
    return 'There are no sweeps yet. Try: sweep --set data.path=builtin:example --vary model.name=fcn,mlp'
  }
  const rows = sweeps.map((sweep) => [
    sweep.id,
    sweep.name,
    stateOf(sweep),
    sweepProgressText(sweep),
    dateText(sweep.createdAt),
  ])
  return columns([['Id', 'Name', 'Status', 'Progress', 'Created'], ...rows])
}

export function queueText(queue: Queue): string {
  const rows = queue.runs.map((run, place) => [
    ...[String(place), run.id, run.name, stateOf(run), progressText(run), run.sweep ?? ''],
  ])
  const standstill = describeStandstill(queue)
  return paragraphs(
    rows.length > 0
      ? columns([['Place', 'Id', 'Name', 'Status', 'Progress', 'Sweep'], ...rows])
      : 'The queue is empty.',
    standstill && `${standstill} "queue --continue" goes on.`,
  )
}
