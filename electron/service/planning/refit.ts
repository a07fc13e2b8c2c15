// One model on all of a run's data, trained for as long as its folds did best with.
import { join } from 'node:path'
import type { Parsed } from '#shared/api/contract'
import { FOLD_FILES } from '#shared/api/trainer'
import { median } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { movedBy } from '#shared/experiment/machine'
import { isNetwork } from '#shared/experiment/network'
import type { Settings } from '#shared/experiment/schema'
import { describeScore } from '#shared/runs/describe'
import { ownersOf } from '#shared/runs/own-models'
import type { Run, NetworkRun } from '#shared/runs/run'
import { stateOf } from '#shared/runs/state'
import { Role, samplesIn } from '#shared/samples/splits/roles'
import { epochSize, stepsPerEpoch, totalStepsOf, type FoldSizes } from '#shared/scheduling/work'
import { sha256Of } from '../../files/disk'
import { writeNpy } from '../../files/npy'
import type { Db } from '../../store/database'
import { readRecord } from '../../store/tables/records'
import { readPoints } from '../../store/tables/series'
import { warningsAsTrial } from '../../store/tables/sweeps'
import type { ServiceContext } from '../context'
import { findDataAgain } from '../data/find-data'
import { modelOf } from '../results/diagnostics'
import { rolesOf } from '../results/predictions'
import { checkRunFiles } from '../running/check-run'
import { taskServices } from '../tasks'
import { insertQueued, type NewRun } from './create-run'
import { checkStepLimit, largestPartOf } from './folds'
import { codeOfRun, refuseUntrusted } from './own-code'
import { copyFolds, lastingWarnings } from './rerun'
import { placeAgain } from './backend'
import { planRuntime } from './resources'
import { scoringOfRefit } from './scoring'

/** Refuses a run that has nothing to refit from. */
export function refitStamp({ id, status, isHeld, folds, refit }: Run): string {
  if (refit) throw new InputError(`Run ${id} is itself a refit, of ${refit.of}.`)
  if (ownersOf({ folds }).length > 1) {
    throw new InputError(
      `Run ${id} has a model for each subject. A refit would be one model of them all, which its score says nothing of. Export a subject's own with --model-of.`,
    )
  }
  if (folds.some(({ weightsSha256 }) => !weightsSha256)) {
    throw new InputError(
      `Run ${id} is ${stateOf({ status, isHeld })}. A refit goes by what every fold did best with, so let it finish first.`,
    )
  }
  return sha256Of([JSON.stringify([id, folds.map(({ weightsSha256 }) => weightsSha256)])])
}

const bestEpochsOf = ({ folds, settings }: NetworkRun): number[] =>
  folds.map(
    ({ selectedStep, steps, sizes }) => (selectedStep ?? steps) / stepsPerEpoch(epochSize(sizes), settings.train.batch),
  )

/** There is no inner split to find a plateau on, so the rate is cut where it was in the fold nearest the median. */
function scheduleFor(db: Db, run: NetworkRun, epochs: number): Settings['schedule'] {
  const { schedule, train } = run.settings
  if (schedule.name !== 'plateau') return schedule
  const gaps = bestEpochsOf(run).map((own) => Math.abs(own - epochs))
  const { index, sizes } = run.folds[gaps.indexOf(Math.min(...gaps))]
  const rates = readPoints(db, { run: run.id, series: 'step/lr', fold: index })
  const at = rates
    .flatMap(({ value }, point) => (point > 0 && value < rates[point - 1].value ? rates[point - 1].step : []))
    .map((step) => Math.max(1, Math.round(step / stepsPerEpoch(epochSize(sizes), train.batch))))
    .filter((epoch) => epoch < epochs)
    .slice(0, 1000)
  return at.length > 0 ? { name: 'multi-step', factor: schedule.factor, at } : { name: 'constant' }
}

function trainingFor(db: Db, run: NetworkRun, sizes: FoldSizes): Pick<Settings, 'train' | 'schedule'> {
  const { train } = run.settings
  const { epochs, steps, minutes, patience, threshold, validateEvery, validationBatches, ...kept } = train
  const best = median(bestEpochsOf(run))
  const limit = Number.isInteger(best)
    ? { epochs: best }
    : { steps: Math.max(1, Math.round(best * stepsPerEpoch(epochSize(sizes), train.batch))) }
  return { train: { ...limit, ...kept, select: 'last' }, schedule: scheduleFor(db, run, best) }
}

/** In place of a time limit, it has the members that every fold had time for. */
function blendingFor({ settings: { train, model }, folds }: Run): Pick<Settings, 'train' | 'model'> {
  const { minutes, ...kept } = train
  const members = model.members?.filter((name) => folds.every((fold) => fold.members?.some((own) => own.name === name)))
  return { train: kept, model: { ...model, ...(members && { members }) } }
}

function settingsFor(db: Db, run: Run, sizes: FoldSizes): Settings {
  const { settings } = run
  return {
    ...settings,
    name: `${run.name.slice(0, 190)}, refit`,
    split: { by: 'random', folds: 1, repeats: 1, validation: settings.split.validation, seed: settings.split.seed },
    ...(isNetwork(settings) ? trainingFor(db, { ...run, settings }, sizes) : blendingFor(run)),
    ...scoringOfRefit(run),
  }
}

/** A warm start takes the first fold's starting weights. */
export async function prepareRefit(context: ServiceContext, run: Run, request: Parsed<'refitRun'>): Promise<NewRun> {
  const { workspace, devices, cores } = context
  const { db } = workspace
  const { runtime: before, rerunOf, memberOf, scoredLimits, pooled, ...earlier } = readRecord(db, run.id)
  const service = taskServices[run.settings.task]
  const obstacle = service.whyNoRefit?.(run)
  if (obstacle) throw new InputError(obstacle)
  refuseUntrusted(codeOfRun(workspace, run.id, earlier))
  const { found, warnings: ofData } = await findDataAgain(context, earlier, request)
  checkRunFiles(workspace, run.id)
  const roles = new Uint8Array(run.data.samples).fill(Role.train)
  if (run.test) {
    // What no fold used was left out for being in the test set.
    const used = run.folds.map((fold) => rolesOf(workspace, run.id, fold))
    roles.set(roles.map((role, sample) => (used.some((own) => own[sample] !== Role.unused) ? role : Role.unused)))
  }
  const patches = service.patchCounter?.(workspace, run.settings, run.data, run.test)(roles)
  const sizes = {
    train: samplesIn(roles, 'train').length,
    validation: 0,
    heldOut: 0,
    test: run.test?.samples ?? 0,
    ...(patches && { patches }),
  }
  const settings = { ...movedBy(settingsFor(db, run, sizes), request), ...found }
  const fold = {
    repeat: 0,
    fold: 0,
    sizes,
    totalSteps: checkStepLimit(totalStepsOf(sizes, settings)),
    heldOutGroups: [],
    heldOutGroupCount: 0,
  }
  const runtime = planRuntime(
    { settings, cost: modelOf(earlier), folds: 1, largestPart: largestPartOf([fold]) },
    cores,
    await placeAgain(context, settings, before, { gpus: request.gpus, mayTakeCards: true }),
    devices.native,
  )
  const record = {
    ...earlier,
    settings,
    origins: earlier.origins.slice(0, 1),
    chance: run.chance,
    warnings: [...lastingWarnings(earlier), ...ofData, ...warningsAsTrial(db, run.id)],
    refit: { of: run.id, stamp: refitStamp(run), summary: run.summary, measured: describeScore(run.settings) },
  }
  return {
    writeFiles(id) {
      copyFolds(workspace, run.id, id, 1, [FOLD_FILES.start])
      writeNpy(join(workspace.foldFolder(id, 0), FOLD_FILES.roles), roles)
    },
    insertRows: (id) => insertQueued(workspace, id, settings.name, record, runtime, [fold]),
  }
}
