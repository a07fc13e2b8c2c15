// The handlers of all the calls that need nothing of the service's own process but `Central`.
import type { CallContext, Handlers } from '#shared/api/transport'
import { launcherForCall } from '../../process/launcher'
import { findCards } from '../../runtime/gpus'
import { readHistograms, readNorms } from '../../store/tables/histograms'
import { readLog } from '../../store/tables/log'
import { readRecord } from '../../store/tables/records'
import { readSummary } from '../../store/tables/runs'
import { findSweep, sweepIds } from '../../store/tables/sweeps'
import type { Central } from '../central'
import type { ServiceContext } from '../context'
import { dataHandlers } from '../data/handlers'
import { Library } from '../data/library'
import { previewSample } from '../data/preview'
import { writeEvents } from '../exchange/events'
import { importFile } from '../exchange/importing'
import { modelHandlers } from '../exchange/models'
import { packRun } from '../exchange/packing'
import { sampleHandlers } from '../exchange/samples'
import { explainHandlers } from '../explain/handlers'
import { historyHandlers } from '../history/handlers'
import { choicesOf } from '../planning/choices'
import { extractMember } from '../planning/extract-member'
import { readCode, trustCode } from '../planning/own-code'
import { prepare } from '../planning/planner'
import { reportHandlers } from '../report/handlers'
import { curvesCsv, readCurves } from '../results/curves'
import { layersOf, probeLayer } from '../results/diagnostics'
import { scoreHandlers } from '../results/handlers'
import { predictionLines } from '../results/predictions-csv'
import { describeAnyRun } from '../results/results'
import { describeSweep, prepareSweep, summariseSweep } from '../results/sweeps'
import { retrainingHandlers } from '../retraining/handlers'
import { listCheckpoints, setPin } from '../running/checkpoints'
import { startingHandlers } from '../running/starting'
import { describeAdapters } from '../system/adapters'
import { selfTest } from '../system/self-test'
import { taskHandlers } from '../tasks/handlers'
import { repairRun } from '../workspace/repair'
import type { OwnCall } from './placement'

/** What lasts from call to call in a process that answers them. */
export interface Answering extends Pick<ServiceContext, 'host' | 'workspace' | 'devices'> {
  central: Central
}

/** For one call. The workers that they start and the datasets that they wait for report to it, and are cancelled with it. */
export function handlersFor(answering: Answering, call: CallContext): Omit<Handlers, OwnCall> {
  const { workspace, devices, central } = answering
  const { db } = workspace
  const host = { ...answering.host, launcher: launcherForCall(answering.host.launcher, call) }
  const library = new Library(workspace, answering.host, central, call)
  const context: ServiceContext = { host, workspace, library, devices, cores: host.cores, signal: call.signal }

  /** Refuses an id that names no run, or one in the trash. */
  const known = (id: string): string => readSummary(db, id).id

  return {
    ...startingHandlers(context, central, call.signal),
    ...dataHandlers(context),
    ...historyHandlers(context),
    ...taskHandlers(context),
    ...scoreHandlers(context),
    ...modelHandlers(context),
    ...sampleHandlers(context),
    ...reportHandlers(context),
    ...retrainingHandlers(context),
    ...explainHandlers(context),
    planRun: async (experiment) => (await prepare(experiment, context, { isOnlyPlan: true })).plan,
    previewSample: (request) => previewSample(context, request),
    readCode: (request) => readCode(workspace, request),
    trustCode({ sha256 }) {
      trustCode(workspace, sha256)
      return null
    },
    readRun: ({ id }) => describeAnyRun(db, id),
    readChoices: ({ id }) => choicesOf(readRecord(db, known(id))),
    extractMember: (request) => extractMember(workspace, request),
    repairRun({ id }) {
      workspace.mustWrite(() => repairRun(workspace, id))
      return null
    },
    listCheckpoints: ({ id }) => listCheckpoints(workspace, known(id)),
    pinCheckpoint: (request) => setPin(workspace, request),
    readLayers: ({ id }) => layersOf(readRecord(db, known(id))),
    readNorms: ({ id, fold }) => readNorms(db, known(id), fold),
    readHistograms: ({ id, fold, weight }) => readHistograms(db, known(id), fold, weight),
    probeLayer: (request) => probeLayer(host, workspace, devices.native, request, call.signal),
    readCurves: (request) => readCurves(db, request),
    readCurvesCsv: (request) => curvesCsv(db, request),
    readLog: ({ id, most }) => readLog(db, known(id), most),
    readPredictions: (request) => predictionLines(workspace, request),
    planSweep: async (request) => (await prepareSweep(request, context, true)).plan,
    listSweeps: () => db.read(() => sweepIds(db).map((id) => summariseSweep(db, id))),
    isSweep: ({ id }) => findSweep(db, id) !== undefined,
    readSweep: ({ id }) => describeSweep(db, id),
    importRuns: (request) => importFile(context, request, call),
    packRun: (request) => packRun(workspace, request, call),
    writeEvents: (request) => writeEvents(workspace, request, call),
    readCards: () => findCards(host.env),
    readAdapters: () => describeAdapters(host, devices),
    selfTest: ({ model }) => selfTest(host, devices, model, call.signal),
  }
}
