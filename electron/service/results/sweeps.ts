// Planning a sweep, and reading its trials as one result.
import { setImmediate as letOthersIn } from 'node:timers/promises'
import { mean, range } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { valueAt } from '#shared/experiment/settings'
import { formatCount, listSome, plural } from '#shared/format'
import { LIMITS } from '#shared/limits'
import { shortenNames } from '#shared/names'
import { caveatsOf, isActive, samplesKeyOf, type Fold, type RunSummary, type Status } from '#shared/runs/run'
import type { Warning } from '#shared/samples/dataset'
import { leaksIn } from '#shared/samples/leaks'
import { metricsFor, summarise } from '#shared/scores/metrics'
import type { Design } from '#shared/sweep/design'
import { meritOf, rank } from '#shared/sweep/ranking'
import type { FoldChoice, Sweep, SweepPlan, SweepSummary, Trial } from '#shared/sweep/sweep'
import { checkRankingMetric, describeChoice, type SweepRequest } from '#shared/sweep/trials'
import type { Db } from '../../store/database'
import { readFolds, readPruningThreshold } from '../../store/tables/folds'
import { readRecord } from '../../store/tables/records'
import { readSweep, trialsOf } from '../../store/tables/sweeps'
import type { ServiceContext } from '../context'
import { prepare, type Prepared } from '../planning/planner'
import { describeFold } from './results'

/** A sweep is in the first of these states that any of its trials is in. */
const PRECEDENCE: Status[] = ['stopping', 'running', 'queued', 'interrupted', 'stopped', 'failed', 'finished']

const valuesOf = (settings: unknown, { vary }: Design): Trial['values'] =>
  Object.fromEntries(Object.keys(vary).map((key) => [key, valueAt(settings, key) ?? null]))

/** Each warning once, with the trials that it is about unless it is about all. */
function gatherWarnings(trials: readonly { name: string; warnings: readonly Warning[] }[]): Warning[] {
  const byCode = new Map<string, { warning: Warning; names: string[] }>()
  for (const { name, warnings } of trials) {
    for (const warning of warnings) {
      const entry = byCode.get(warning.code) ?? { warning, names: [] }
      byCode.set(warning.code, entry)
      if (entry.names.at(-1) !== name) entry.names.push(name)
    }
  }
  return [...byCode.values()].map(({ warning: { code, message }, names }) => {
    const others = names.length > 1 ? ` Likewise ${plural(names.length - 1, 'other trial')}.` : ''
    return { code, message: names.length === trials.length ? message : `${names[0]}: ${message}${others}` }
  })
}

const LONGEST_NAME = 200

const keysOfData = ({ data, test }: Prepared): string => [data, test].map((own) => own && samplesKeyOf(own)).join()

export async function prepareSweep(
  { name, design: asked, isMetricGiven, trials }: SweepRequest,
  context: ServiceContext,
  isOnlyPlan = false,
): Promise<{ plan: SweepPlan; prepared: Prepared[] }> {
  const prepared: Prepared[] = []
  const choices = trials.map((experiment) => describeChoice(experiment, asked))
  const titles = shortenNames(choices, LONGEST_NAME, { widthOf: ({ length }) => length })
  for (const [index, experiment] of trials.entries()) {
    const title = titles[index]
    const first = prepared.at(0)
    const trial = await prepare({ task: first?.plan.settings.task, ...experiment, name: title }, context, {
      isOnlyPlan,
      isTrial: true,
      runs: trials.length,
    }).catch((error: unknown) => {
      throw first && error instanceof InputError ? error.prefixed(`Trial ${title}: `) : error
    })
    if (trial.splits.length * trials.length > LIMITS.sweepFolds) {
      throw new InputError(
        `${trials.length} trials of ${trial.splits.length} folds are more than the ${formatCount(LIMITS.sweepFolds)} folds that a sweep may have.`,
      )
    }
    if (first && keysOfData(trial) !== keysOfData(first)) {
      throw new InputError('The data changed while the sweep was being planned. Start it again.')
    }
    // All trials share one copy of what may be large.
    const isAlike =
      trial.data.fingerprint === first?.data.fingerprint && trial.data.unfiltered === first.data.unfiltered
    prepared.push({ ...trial, splits: (first ?? trial).splits, ...(isAlike && { data: first.data, test: first.test }) })
    await letOthersIn()
  }
  const metrics = metricsFor(prepared[0].plan.settings)
  const design = { ...asked, metric: isMetricGiven ? asked.metric : metrics[0] }
  checkRankingMetric(design.metric, metrics)

  const plans = prepared.map(({ plan }) => ({ ...plan, name: plan.settings.name }))
  const plan = {
    name: name ?? `${listSome(Object.keys(design.vary), 3)} on ${prepared[0].data.name}`.slice(0, LONGEST_NAME),
    design,
    plan: { ...prepared[0].plan, warnings: gatherWarnings(plans), leaks: leaksIn(gatherWarnings(plans)) },
    trials: plans.map(({ name, settings, parameters }) => ({ name, values: valuesOf(settings, design), parameters })),
  }
  return { plan, prepared }
}

export function summariseSweep(db: Db, id: string, trials: readonly RunSummary[] = trialsOf(db, id)): SweepSummary {
  const sweep = readSweep(db, id)
  if (trials.length === 0) throw new InputError(`Sweep ${id} is in the trash. Restore it first.`)
  const status = PRECEDENCE.find((state) => trials.some((trial) => trial.status === state)) ?? 'finished'
  const times = trials.flatMap((trial) => (isActive(trial.status) && trial.timeLeft ? trial.timeLeft : []))
  return {
    ...sweep,
    dataset: trials[0].dataset,
    status,
    isHeld: !isActive(status) && trials.some(({ isHeld }) => isHeld),
    progress: mean(trials.map(({ progress }) => progress)),
    timeLeft: times.length > 0 ? times.reduce((a, b) => (b.seconds > a.seconds ? b : a)) : null,
    trialCount: trials.length,
    finishedTrials: trials.filter((trial) => trial.status === 'finished').length,
  }
}

type Entrant = RunSummary & { folds: Fold[] }

function chooseOnFold(entrants: readonly Entrant[], index: number, { metric }: Design): FoldChoice[] {
  const ranked = rank(entrants, ({ folds }) => meritOf([folds[index].validationMetrics], metric))
  const chosen = ranked.at(0)?.folds[index]
  if (!chosen?.metrics) return []
  const { repeat, fold, metrics } = chosen
  const validation = chosen.validationMetrics?.[metric] ?? null
  return [{ index, repeat, fold, trial: ranked[0].id, candidates: ranked.length, validation, metrics }]
}

function* ownWarnings(
  { madeTrials, trialCount, status, design }: SweepSummary,
  trials: readonly Trial[],
): Generator<Warning> {
  if (trialCount < madeTrials) {
    const message = `${madeTrials - trialCount} of this sweep's ${madeTrials} trials have been deleted, and its score is of the rest. If they went for their held-out scores, it is optimistic.`
    yield { code: 'trials-deleted', message }
  }
  if (design.stopPoor && status === 'finished' && trials.every(({ foldsChecked }) => foldsChecked === 0)) {
    yield {
      code: 'never-checked',
      message:
        'No fold could be stopped early, as none started after three other trials had finished and validated it.',
    }
  }
}

export function describeSweep(db: Db, id: string): Sweep {
  return db.read(() => {
    const entrants = trialsOf(db, id).map((run) => {
      const record = readRecord(db, run.id)
      return { ...run, record, folds: readFolds(db, run.id).map((fold) => describeFold(fold, record.settings)) }
    })
    const sweep = summariseSweep(db, id, entrants)
    const { metric } = sweep.design
    const ranked = rank(entrants, ({ folds }) =>
      meritOf(
        folds.map((fold) => fold.validationMetrics),
        metric,
      ),
    )
    const trials = [...ranked, ...entrants.filter((entrant) => !ranked.includes(entrant))].map(
      (
        { id, name, status, progress, foldCount, finishedFolds, summary, error, folds, record, ...run },
        place,
      ): Trial => ({
        ...caveatsOf(run),
        ...{ id, name, status, progress, foldCount, finishedFolds, summary, error },
        isHeld: run.isHeld,
        values: valuesOf(record.settings, sweep.design),
        validation: summarise(folds.flatMap((fold) => fold.validationMetrics ?? []))[metric] ?? {
          mean: null,
          sd: null,
        },
        rank: place < ranked.length ? place + 1 : null,
        foldsBehind: folds.filter(({ endedBy }) => endedBy === 'falling behind').length,
        foldsChecked: folds.filter(({ index }) => readPruningThreshold(db, id, index)?.marks.length).length,
      }),
    )
    const [{ foldCount, record }] = entrants
    const choices = range(foldCount).flatMap((index) => chooseOnFold(entrants, index, sweep.design))
    return {
      ...sweep,
      repeats: record.settings.split.repeats,
      foldCount,
      trials,
      choices,
      summary: summarise(choices.map(({ metrics }) => metrics)),
      chance: trials[0].chance,
      leaks: gatherWarnings(trials.map(({ name, leaks }) => ({ name, warnings: leaks }))),
      warnings: [
        ...gatherWarnings(entrants.map(({ name, record }) => ({ name, warnings: record.warnings }))),
        ...ownWarnings(sweep, trials),
      ],
    }
  })
}
