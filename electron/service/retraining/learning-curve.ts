// The learning curve: the run's recipe on subsets of each fold's training part, scored on the run's own held-out samples.
import type { Parsed } from '#shared/api/contract'
import type { CallContext } from '#shared/api/transport'
import { mean, range, sum } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { plural } from '#shared/format'
import { randomFor } from '#shared/random'
import { curveOf, DRAWS, type LearningCurve, type StoredCurve } from '#shared/retraining/learning-curve'
import { numberedFromZero, pointOf, type Whole } from '#shared/retraining/points'
import { poolsOf, sizesOf, subsetOf, trainingOf, type Pool } from '#shared/retraining/subsets'
import { makeFolds } from '#shared/samples/splits/make'
import type { FoldSplit } from '#shared/samples/splits/roles'
import type { MetricName } from '#shared/scores/metrics'
import type { Predictions } from '#shared/scores/predictions'
import { leadOf } from '#shared/scores/unit-scores'
import { leadingRows } from '#shared/scores/units'
import { specOf } from '#shared/tasks/index'
import { readSummary } from '../../store/tables/runs'
import type { ServiceContext } from '../context'
import { saveFinding, stampOf } from '../results/findings'
import { openHeldOut, unitsOf } from '../results/predictions'
import { readStoredCurve } from './findings'
import { realScoreOf } from './metric'
import { Pace, secondsOfRun } from './pace'
import { retrain, type Variant } from './retrain'
import { finishedRun, openStudy, shufflingFor, type Study } from './study'
import { trainersFor } from './trainers'

const samplesOf = (splits: readonly FoldSplit[]): number => mean(splits.map((split) => trainingOf(split).length))

/** Each fold gets its subset, and an inner split of that. */
function splitsOf({ record, request }: Study, pools: readonly Pool[], sizes: number[], draw: number): FoldSplit[] {
  const fromFile = pools.map((pool, index) =>
    subsetOf(pool, sizes[index], randomFor(record.settings.seed, 'learning curve', draw, index)),
  )
  return makeFolds({ ...request, fromFile })
}

function wholeOf({ workspace }: ServiceContext, { id, record: { settings } }: Study, metric: MetricName): Whole {
  const heldOut = openHeldOut(workspace, id)
  const parts = [...heldOut.folds()]
  const { unit, rows } = leadingRows(settings, heldOut.labelling, parts)
  const independent = unitsOf(heldOut.labelling)
  const ofSamples = (): number[] =>
    parts.flatMap(({ samples }) => samples.map((sample) => independent?.[sample] ?? sample))
  const units = unit === 'sample' ? numberedFromZero(ofSamples()) : range(rows.count)
  return { rows, units, metric: specOf(settings).metrics[metric] }
}

/** Adds to the curve the points that it lacks, and calls `save` after each. */
async function addPoints(
  context: ServiceContext,
  study: Study,
  pools: readonly Pool[],
  { curve, save }: { curve: StoredCurve; save: () => void },
  { report }: CallContext,
): Promise<void> {
  const { settings } = study.record
  const { labelling } = study.test ?? study.data
  const whole = wholeOf(context, study, curve.metric)
  const all = sizesOf(pools)
  const lacking = all.filter((sizes) => !curve.points.some(({ size }) => size === mean(sizes)))
  const workOf = (points: number[][]): number =>
    (curve.draws * sum(points.flat())) / sum(pools.map(({ units }) => units.length))

  function* variants(): Generator<Variant> {
    for (const sizes of lacking) {
      const done = new Map<number, { rows: Predictions; samples: number }>()
      function addPoint(): void {
        const draws = [...done].sort(([a], [b]) => a - b).map(([, own]) => own)
        const point = pointOf(
          whole,
          draws.map(({ rows }) => rows),
        )
        if (point)
          curve.points.push({ size: mean(sizes), samples: mean(draws.map(({ samples }) => samples)), ...point })
        curve.points.sort((a, b) => a.size - b.size)
        save()
      }
      for (const draw of range(curve.draws)) {
        const splits = splitsOf(study, pools, sizes, draw)
        const onDone: Variant['onDone'] = (parts) => {
          done.set(draw, { rows: leadingRows(settings, labelling, parts).rows, samples: samplesOf(splits) })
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

function notesOn({ workspace }: ServiceContext, { id, notes }: Study): string[] {
  const summary = readSummary(workspace.db, id)
  if ((leadOf(summary) ?? summary).beatsChance !== false) return notes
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
  const { metric, unit, score } = realScoreOf(workspace, id, request.metric ?? stored?.metric)
  const draws = request.draws ?? stored?.draws ?? DRAWS.usual
  const earlier = stored?.metric === metric && stored.draws === draws ? stored : undefined
  if (earlier?.isWhole) return curveOf(earlier)

  const study = await openStudy(context, run, request)
  const found = poolsOf(study.splits, study.data.index, shufflingFor(study, study.data))
  if (!found) {
    throw new InputError(
      `A fold of run ${id} has too little to learn from for any of it to be left out. A curve needs more than two subjects, or trials, of a class in every training part.`,
    )
  }
  const { counts, pools } = found
  const size = mean(pools.map(({ units }) => units.length))
  const own = { size, samples: samplesOf(study.splits), scores: [score], score, sd: null, gain: 0, gainInterval: null }
  const curve: StoredCurve = earlier ?? {
    metric,
    unit,
    counts,
    draws,
    points: [own],
    isWhole: false,
    notes: notesOn(context, study),
  }
  const save = (): void => saveFinding(workspace, id, 'learningCurve', stamp, curve)
  await addPoints(context, study, pools, { curve, save }, call)
  curve.isWhole = true
  save()
  return curveOf(curve)
}
