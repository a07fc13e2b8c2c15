// The API itself. It knows no host: the window and the CLI each give it a way to start processes.
import { availableParallelism } from 'node:os'
import type { CallName } from '#shared/api/contract'
import { dispatcherFor, type Handlers, type Transport } from '#shared/api/transport'
import type { RunSummary } from '#shared/runs/run'
import type { Launcher } from '../process/launcher'
import { findCards } from '../runtime/gpus'
import { renewCopiedBinding } from '../runtime/install'
import { cacheFolder, workspaceFolder } from '../runtime/places'
import { explainCorruption, explainStorage } from '../store/refusals'
import { listDatasets } from '../store/tables/datasets'
import { readHistograms, readNorms } from '../store/tables/histograms'
import { listRuns } from '../store/tables/history'
import { enterLeftover } from '../store/tables/leftovers'
import { readLog } from '../store/tables/log'
import { readRecord } from '../store/tables/records'
import * as runs from '../store/tables/runs'
import { deleteEmptySweeps, findSweep, readSweep, restoreTrials, sweepIds, trialsOf } from '../store/tables/sweeps'
import { Workspace } from '../store/workspace'
import { listFolder } from './data/folders'
import { identifyPath } from './data/identify'
import { Library } from './data/library'
import { previewSample } from './data/preview'
import { writeEvents } from './exchange/events'
import { importRuns } from './exchange/importing'
import { modelHandlers } from './exchange/models'
import { outputFile, type OutputFile } from './exchange/outputs'
import { packRun } from './exchange/packing'
import type { Host } from './host'
import { readCode, trustCode } from './planning/own-code'
import { prepare } from './planning/planner'
import { compareRuns } from './results/compare'
import { curvesCsv, readCurves } from './results/curves'
import { modelOf, probeLayer } from './results/diagnostics'
import { splitsCsv } from './results/predictions'
import { predictionLines } from './results/predictions-csv'
import { writeReport } from './results/report'
import { describeAnyRun } from './results/results'
import { describeSweep, prepareSweep, summariseSweep } from './results/sweeps'
import { listCheckpoints, setPin } from './running/checkpoints'
import { controlsFor } from './running/control'
import { Cluster } from './running/slurm/slurm-launcher'
import { Supervisor } from './running/supervisor'
import { Watch } from './running/watch'
import { Devices } from './system/devices'
import { selfTest } from './system/self-test'
import { switchingFor } from './system/switching'
import { describeSystem } from './system/system'
import { taskHandlers } from './tasks/handlers'
import { clearRunFolder } from './workspace/leftovers'
import { repairRun } from './workspace/repair'

export interface Service {
  /** Checks each call against the contract. */
  call: Transport
  /** Returns a function that ends the subscription. */
  onChange(listener: () => void): () => void
  /** The active runs that this process trains itself. */
  ownRuns(): RunSummary[]
  /** For a command's --out. It is no call, since a page must not be able to replace files. */
  outputFile(path: string, mayOverwrite?: boolean): OutputFile
  /** Waits a moment for Slurm's word on the runs that were taken over. */
  askSlurm(): Promise<void>
  /** Saves and stops this process's runs, which keep their places in the queue, and waits for their trainers. Those on Slurm go on. */
  suspend(): Promise<void>
  /** Suspends first. */
  close(): Promise<void>
}

/** Closing waits for these, so that they leave no half-written files. */
const WRITE_FILES: CallName[] = [
  'startSweep',
  'importRuns',
  'packRun',
  'writeEvents',
  'writeMasks',
  'writeCodes',
  'exportRun',
  'predict',
  'switchRuntime',
]

export const hostWith = (launcher: Launcher, env = process.env): Host => ({
  launcher,
  env,
  workspace: workspaceFolder(env),
  cache: cacheFolder(env),
  built: import.meta.dirname,
  cores: availableParallelism(),
})

/** Its first look at the runs may be the first to meet a damaged page. */
function startWatch(workspace: Workspace, start: () => Watch): Watch {
  try {
    return start()
  } catch (error) {
    workspace.close()
    throw explainCorruption(workspace.databasePath, error)
  }
}

export function openService(host: Host): Service {
  const workspace = new Workspace(host.workspace)
  renewCopiedBinding(host)
  const { db } = workspace
  const library = new Library(workspace, host)
  const devices = new Devices(host)
  const supervisor = new Supervisor(workspace, host)
  const context = { host, workspace, library, devices, cores: host.cores }
  const cluster = new Cluster(workspace, host)
  const watch = startWatch(workspace, () => new Watch(workspace, supervisor, cluster, library))
  const closing = new AbortController()
  const writing = new Set<Promise<unknown>>()
  let closed: Promise<void> | undefined

  /** Refuses an id that names no run, or one in the trash. */
  const known = (id: string): string => runs.readSummary(db, id).id

  function mustWrite(work: () => void): null {
    workspace.mustWrite(work)
    return null
  }

  const handlers: Handlers = {
    ...controlsFor(context, supervisor, cluster, watch, closing.signal),
    ...switchingFor(host, db, closing.signal),
    ...taskHandlers(context),
    ...modelHandlers(context),
    listRuns: (query) => listRuns(db, query),
    planRun: async (experiment) => (await prepare(experiment, context, true)).plan,
    previewSample: (request) => previewSample(context, request),
    readCode: (request) => readCode(workspace, request),
    trustCode({ sha256 }) {
      trustCode(workspace, sha256)
      return null
    },
    readRun: ({ id }) => describeAnyRun(db, id),
    deleteRun: ({ id }) => mustWrite(() => runs.moveToTrash(db, id)),
    restoreRun: ({ id }) => mustWrite(() => runs.restoreFromTrash(db, id)),
    repairRun: ({ id }) => mustWrite(() => repairRun(workspace, id)),
    emptyTrash() {
      const ids = workspace.mustWriteDurably(() => {
        const deleted = runs.deleteTrashed(db)
        for (const id of deleted) enterLeftover(db, { kind: 'run', name: id }, workspace.owners.self)
        deleteEmptySweeps(db)
        return deleted
      })
      for (const id of ids) clearRunFolder(workspace, id)
      library.tidy()
      return { deleted: ids.length }
    },
    listCheckpoints: ({ id }) => listCheckpoints(workspace, known(id)),
    pinCheckpoint: (request) => setPin(workspace, request),
    readLayers: ({ id }) => modelOf(readRecord(db, known(id))).layers,
    readNorms: ({ id, fold }) => readNorms(db, known(id), fold),
    readHistograms: ({ id, fold, weight }) => readHistograms(db, known(id), fold, weight),
    probeLayer: (request) => probeLayer(host, workspace, devices.native, request, closing.signal),
    annotateRun: (change) => mustWrite(() => runs.annotateRun(db, change)),
    readCurves: (request) => readCurves(db, request),
    readCurvesCsv: (request) => curvesCsv(db, request),
    readLog: ({ id }) => readLog(db, known(id)),
    readPredictions: (request) => predictionLines(workspace, request),
    readSplits: ({ id }) => splitsCsv(workspace, id),
    compareRuns: (request) => compareRuns(workspace, request),
    writeReport: (request) => writeReport(workspace, request),
    planSweep: async (request) => (await prepareSweep(request, context, true)).plan,
    listSweeps: () => db.read(() => sweepIds(db).map((id) => summariseSweep(db, id))),
    isSweep: ({ id }) => findSweep(db, id) !== undefined,
    readSweep: ({ id }) => describeSweep(db, id),
    deleteSweep: ({ id }) =>
      mustWrite(() => trialsOf(db, readSweep(db, id).id).forEach((trial) => runs.moveToTrash(db, trial.id))),
    restoreSweep: ({ id }) => mustWrite(() => restoreTrials(db, readSweep(db, id).id)),
    importRuns: (request) => importRuns(host, workspace, request, closing.signal),
    packRun: (request) => packRun(workspace, request),
    writeEvents: (request) => writeEvents(workspace, request),
    inspectDataset: (source) => library.open(source, true),
    readOrigins: (source) => library.originsCsv(source),
    listDatasets: () => listDatasets(db),
    forgetDataset({ id }) {
      library.forget(id)
      return null
    },
    readSamples: ({ id, page, limit }) => library.plots(id, page, limit),
    readSystem: () => describeSystem(host, devices),
    readCards: () => findCards(host.env),
    selfTest: ({ model }) => selfTest(host, devices, model, closing.signal),
    identifyPath: ({ path }) => identifyPath(path),
    listFolder: ({ path }) => listFolder(path),
  }

  const dispatch = dispatcherFor(() => handlers)

  async function close(): Promise<void> {
    closing.abort()
    await Promise.all([supervisor.stopAll(), cluster.close(), library.close(), ...writing])
    watch.close()
    workspace.close()
  }

  return {
    call(name, input) {
      const call = dispatch(name, input, { signal: closing.signal }).then((outcome) =>
        explainStorage(workspace, outcome),
      )
      if (WRITE_FILES.some((other) => other === name)) writing.add(call)
      return call.finally(() => writing.delete(call))
    },
    ownRuns: () => supervisor.ids.map((id) => runs.readSummary(db, id)),
    outputFile: (path, mayOverwrite) => outputFile(workspace, path, mayOverwrite),
    onChange: (listener) => watch.onChange(listener),
    askSlurm: () => cluster.askAtOnce(),
    suspend: () => supervisor.stopAll(),
    close: () => (closed ??= close()),
  }
}
