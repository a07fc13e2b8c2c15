// The permutation test. Shuffle number n is a function of the run and n alone, so the work can be taken up anywhere.
import { isDeepStrictEqual } from 'node:util'
import type { Parsed } from '#shared/api/contract'
import type { CallContext } from '#shared/api/transport'
import { sum } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { formatCount, plural } from '#shared/format'
import { randomFor } from '#shared/random'
import { permutationOf, PERMUTATIONS, type Permutation, type StoredPermutation } from '#shared/retraining/permutation'
import { arrangementsOf, donorsFor, kindsOf, relabelled, type Shuffling } from '#shared/retraining/shuffling'
import { innerUnitsFor } from '#shared/samples/designs/inner'
import { independentUnits } from '#shared/samples/splits/layout'
import type { Metrics } from '#shared/scores/metrics'
import { scoreRows } from '#shared/scores/scoring'
import { leadingRows } from '#shared/scores/units'
import { bytesOf } from '../../files/disk'
import type { ServiceContext } from '../context'
import { saveFinding, stampOf } from '../results/findings'
import { readStoredPermutation } from './findings'
import { realScoreOf } from './metric'
import { Pace, secondsOfRun } from './pace'
import { retrain, type Variant } from './retrain'
import { finishedRun, foldsOrNone, openStudy, shufflingFor, type FinishedRun, type Side, type Study } from './study'
import { trainersFor } from './trainers'

const SAVE_EVERY_MS = 2000
/** With fewer, the real labels are drawn often enough to hold p up. */
const MANY_ARRANGEMENTS = 1000

type Request = Parsed<'permuteRun'>

interface Plan extends Pick<StoredPermutation, 'shuffled' | 'redrawsFolds' | 'notes'> {
  data: Shuffling
  test: Shuffling | null
}

/** Starting weights belong to their folds, and a file's or an earlier release's folds cannot be drawn. */
function canRedraw({ record, request, splits }: Study): boolean {
  if (record.warmStart || record.settings.split.by === 'file') return false
  const again = foldsOrNone(request)
  return (
    again?.length === splits.length &&
    again.every(({ roles }, index) => Buffer.compare(bytesOf(roles), bytesOf(splits[index].roles)) === 0)
  )
}

function planFor(study: Study): Plan {
  const data = shufflingFor(study, study.data)
  const test = study.test && shufflingFor(study, study.test)
  const arrangements = arrangementsOf(data.strata, kindsOf(study.data.labelling))
  if (arrangements < 2) throw new InputError(`Every shuffle would leave the labels of run ${study.id} as they are.`)
  const redrawsFolds = canRedraw(study)
  const notes = [...data.notes, ...study.notes]
  if (test) notes.push("The test set's labels were shuffled too, among themselves.")
  else if (arrangements < MANY_ARRANGEMENTS) {
    notes.push(
      `These labels can be arranged in only ${plural(arrangements, 'way')}, so expect no p below about ` +
        `${(1 / arrangements).toPrecision(1)}, however good the model is.`,
    )
  }
  if (!redrawsFolds) notes.push("Every shuffle kept the run's own folds, which cannot be drawn again.")
  const count = sum(data.strata.map(({ pieces }) => pieces.length))
  return { data, test, shuffled: { level: data.level, within: data.within, count }, redrawsFolds, notes }
}

/** Undefined if these labels cannot be divided into folds. */
function shuffleOf(study: Study, plan: Plan, number: number): Pick<Variant, 'splits' | 'labellings'> | undefined {
  const { seed, split } = study.record.settings
  function shuffle({ labelling, index }: Side, shuffling: Shuffling, part: 'data' | 'test'): Side {
    const random = randomFor(seed, 'permutation', number, part)
    const donors = donorsFor(shuffling, index.labels.length, random)
    const divided = relabelled(index, donors)
    // Blocks of time are cut between episodes, so even these depend on the labels.
    const units = independentUnits(divided)
    const inner = part === 'data' ? innerUnitsFor(split, divided) : undefined
    return { labelling: { ...relabelled(labelling, donors), units, inner }, index: divided }
  }
  const data = shuffle(study.data, plan.data, 'data')
  const test = study.test && plan.test && shuffle(study.test, plan.test, 'test')
  const splits = plan.redrawsFolds ? foldsOrNone({ ...study.request, samples: data.index }) : study.splits
  return splits && { splits, labellings: { data: data.labelling, test: test?.labelling } }
}

/** Adds to `shuffles`, in their order, until there are `wanted`. */
async function addShuffles(
  context: ServiceContext,
  study: Study,
  plan: Plan,
  { shuffles, wanted, onAdded }: { shuffles: Metrics[]; wanted: number; onAdded: () => void },
  { report }: CallContext,
): Promise<void> {
  const { settings } = study.record
  const early = new Map<number, Metrics>()
  function add(number: number, metrics: Metrics): void {
    early.set(number, metrics)
    for (let next; (next = early.get(shuffles.length));) shuffles.push(next)
    onAdded()
  }

  function* variants(): Generator<Variant> {
    for (let number = shuffles.length; number < wanted; number++) {
      const shuffle = shuffleOf(study, plan, number)
      const scored = shuffle?.labellings?.test ?? shuffle?.labellings?.data
      if (shuffle && scored) {
        yield {
          ...shuffle,
          work: 1,
          onDone: (parts) => add(number, scoreRows(settings, leadingRows(settings, scored, parts).rows)),
        }
      } else add(number, {})
    }
  }

  const trainers = await trainersFor(context, study)
  const guessedSeconds = secondsOfRun(study, trainers.length)
  const pace = new Pace(report, { doneBefore: shuffles.length, toDo: wanted - shuffles.length, guessedSeconds })
  const advance = (work: number): void =>
    pace.advance(work, `${formatCount(shuffles.length)} of ${plural(wanted, 'shuffle')} done`)
  advance(0)
  await retrain(context, study, trainers, variants(), advance)
}

/** Those that another release made in another way are not added to. */
function shufflesLike({ shuffled, redrawsFolds }: Plan, stored: StoredPermutation | null): Metrics[] {
  return stored?.redrawsFolds === redrawsFolds && isDeepStrictEqual(stored.shuffled, shuffled) ? stored.shuffles : []
}

async function workUpTo(
  context: ServiceContext,
  run: FinishedRun,
  request: Request,
  call: CallContext,
  wanted: number,
): Promise<StoredPermutation> {
  const { workspace } = context
  const { id } = run
  const stamp = stampOf(workspace, id)
  const earlier = readStoredPermutation(workspace, id)
  const { metric, unit, metrics: real } = realScoreOf(workspace, id, request.metric ?? earlier?.metric)
  if (earlier && earlier.shuffles.length >= wanted) {
    const asked = earlier.shuffles.length
    const stored = { ...earlier, metric, real, asked }
    if (metric !== earlier.metric || asked !== earlier.asked) saveFinding(workspace, id, 'permutation', stamp, stored)
    return stored
  }

  const study = await openStudy(context, run, request)
  const plan = planFor(study)
  const { shuffled, redrawsFolds, notes } = plan
  const shuffles = shufflesLike(plan, earlier)
  const stored = { metric, unit, asked: wanted, shuffled, redrawsFolds, notes, real, shuffles }
  let savedAt = -Infinity
  function save(): void {
    // Another process may have got further with the same shuffles.
    if (shuffles.length <= shufflesLike(plan, readStoredPermutation(workspace, id)).length) return
    saveFinding(workspace, id, 'permutation', stamp, stored)
    savedAt = performance.now()
  }
  function onAdded(): void {
    if (performance.now() - savedAt >= SAVE_EVERY_MS) save()
  }
  try {
    await addShuffles(context, study, plan, { shuffles, wanted, onAdded }, call)
  } finally {
    save()
  }
  return stored
}

export async function permuteRun(context: ServiceContext, request: Request, call: CallContext): Promise<Permutation> {
  const run = finishedRun(context.workspace, request.id)
  const wanted = request.permutations ?? readStoredPermutation(context.workspace, run.id)?.asked ?? PERMUTATIONS.usual
  const stored = await workUpTo(context, run, request, call, wanted)
  const test = permutationOf({ ...stored, asked: wanted, shuffles: stored.shuffles.slice(0, wanted) })
  if (!test) throw new Error('The permutation test has no shuffles.')
  return test
}
