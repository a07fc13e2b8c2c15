// The learning curve: the run's recipe on subsets of each fold's training part, scored on the run's own held-out samples.
import type { Parsed } from '#shared/api/contract'
import type { CallContext } from '#shared/api/transport'
import { mean, range, sum } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { formatMetric, plural } from '#shared/format'
import { randomFor } from '#shared/random'
import { curveOf, DRAWS, type LearningCurve, type StoredCurve } from '#shared/retraining/learning-curve'
import { pointOf } from '#shared/retraining/points'
import { curveScoringOf, type CurveScoring } from '#shared/retraining/scoring'
import { poolsOf, sizesOf, subsetOf, trainingOf, type Pool } from '#shared/retraining/subsets'
import { makeFolds, type SplitRequest } from '#shared/samples/splits/make'
import type { FoldSplit } from '#shared/samples/splits/roles'
import type { MetricName } from '#shared/scores/metrics'
import type { Predictions } from '#shared/scores/predictions'
import { leadOf } from '#shared/scores/unit-scores'
import { readSummary } from '../../store/tables/runs'
import type { ServiceContext } from '../context'
import { saveFinding, stampOf } from '../results/findings'
import { openHeldOut, unitsOf } from '../results/predictions'
import { readStoredCurve } from './findings'
import { realScoreOf } from './metric'
import { Pace, secondsOfRun } from './pace'
import { retrain, type Variant } from './retrain'
import { finishedRun, foldsOrNone, openStudy, shufflingFor, type Study } from './study'
import { trainersFor } from './trainers'

const samplesOf = (splits: readonly FoldSplit[]): number => mean(splits.map((split) => trainingOf(split).length))

/** Each fold gets its subset, and an inner split of that. */
function requestFor({ record, request }: Study, pools: readonly Pool[], sizes: number[], draw: number): SplitRequest {
  const fromFile = pools.map((pool, index) =>
    subsetOf(pool, sizes[index], randomFor(record.settings.seed, 'learning curve', draw, index)),
  )
  return { ...request, fromFile }
}

/** A size is left out if a subset of it is too small for an inner split. */
const usableSizes = (study: Study, pools: readonly Pool[], draws: number): number[][] =>
  sizesOf(pools).filter((sizes) => range(draws).every((draw) => foldsOrNone(requestFor(study, pools, sizes, draw))))

function scoringOf({ workspace }: ServiceContext, { id, record }: Study, metric: MetricName): CurveScoring {
  const heldOut = openHeldOut(workspace, id)
  const { labelling } = heldOut
  return curveScoringOf(record.settings, labelling, unitsOf(labelling), [...heldOut.folds()], metric)
}

/** Adds to the curve the points that it lacks, and calls `save` after each. */
async function addPoints(
  context: ServiceContext,
  study: Study,
  { pools, all }: { pools: readonly Pool[]; all: number[][] },
  { curve, scoring, save }: { curve: StoredCurve; scoring: CurveScoring; save: () => void },
  { report }: CallContext,
): Promise<void> {
  const lacking = all.filter((sizes) => !curve.points.some(({ size }) => size === mean(sizes)))
  const workOf = (points: number[][]): number =>
    (curve.draws * sum(points.flat())) / sum(pools.map(({ units }) => units.length))

  function* variants(): Generator<Variant> {
    for (const sizes of lacking) {
      const done = new Map<number, { rows: Predictions; samples: number }>()
      function addPoint(): void {
        const draws = [...done].sort(([a], [b]) => a - b).map(([, own]) => own)
        const point = pointOf(
          scoring.whole,
          draws.map(({ rows }) => rows),
        )
        const samples = mean(draws.map((own) => own.samples))
        if (point) curve.points.push({ size: mean(sizes), samples, ...point })
        curve.points.sort((a, b) => a.size - b.size)
        save()
      }
      for (const draw of range(curve.draws)) {
        const splits = makeFolds(requestFor(study, pools, sizes, draw))
        const onDone: Variant['onDone'] = (parts) => {
          done.set(draw, { rows: scoring.rowsOf(parts), samples: samplesOf(splits) })
          if (done.size === curve.draws) addPoint()
        }
        yield { splits, work: workOf([sizes]) / curve.draws, onDone }
      }
    }
  }

  const trainers = await trainersFor(context, study)
  const toDo = workOf(lacking)
  const pace = new Pace(report, {
    doneBefore: workOf(all) - toDo,
    toDo,
    guessedSeconds: secondsOfRun(study, trainers.length),
  })
  const advance = (work: number): void =>
    pace.advance(work, `${curve.points.length - 1} of ${plural(all.length, 'size')} done`)
  advance(0)
  await retrain(context, study, trainers, variants(), advance)
}

function notesOn({ workspace }: ServiceContext, { id, notes }: Study, unit: StoredCurve['unit']): string[] {
  const summary = readSummary(workspace.db, id)
  const judged = unit === 'sample' ? summary : leadOf(summary)
  if (judged?.beatsChance !== false) return notes
  return [
    "The run's own score cannot be told from chance, so a gain may only mean that less noise is learnt.",
    ...notes,
  ]
}

export async function drawLearningCurve(
  context: ServiceContext,
  request: Parsed<'drawLearningCurve'>,
  call: CallContext,
): Promise<LearningCurve> {
  const { workspace } = context
  const run = finishedRun(workspace, request.id)
  const { id } = run
  const stamp = stampOf(workspace, id)
  const stored = readStoredCurve(workspace, id)
  const { metric, unit, score: pooled } = realScoreOf(workspace, id, request.metric ?? stored?.metric)
  const draws = request.draws ?? stored?.draws ?? DRAWS.usual
  const earlier = stored?.metric === metric && stored.draws === draws ? stored : undefined
  if (earlier?.isWhole) return curveOf(earlier)

  const study = await openStudy(context, run, request)
  const found = poolsOf(study.splits, study.data.index, shufflingFor(study, study.data))
  const all = found ? usableSizes(study, found.pools, draws) : []
  if (!found || all.length === 0) {
    throw new InputError(
      `A fold of run ${id} has too little to learn from for any of it to be left out. A curve needs more than two subjects, or trials, of a class in every training part.`,
    )
  }
  const { counts, pools } = found
  const scoring = scoringOf(context, study, metric)
  const score = scoring.whole.metric.compute(scoring.whole.rows)
  const ofFolds = `Each score is a mean over the folds. Pooled, the run's own is ${formatMetric(metric, pooled)}.`
  const notes = [...(scoring.isMeanOfFolds ? [ofFolds] : []), ...notesOn(context, study, unit)]
  const size = mean(pools.map(({ units }) => units.length))
  const own = { size, samples: samplesOf(study.splits), scores: [score], score, sd: null, gain: 0, gainInterval: null }
  const curve: StoredCurve = earlier ?? {
    metric,
    unit,
    counts,
    draws,
    points: [own],
    isWhole: false,
    notes,
  }
  const save = (): void => saveFinding(workspace, id, 'learningCurve', stamp, curve)
  await addPoints(context, study, { pools, all }, { curve, scoring, save }, call)
  curve.isWhole = true
  save()
  return curveOf(curve)
}
