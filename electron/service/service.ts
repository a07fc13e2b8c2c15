// The API itself. It knows no host: the window and the CLI each give it a way to start processes.
import {
  dispatcherFor,
  isCallName,
  type CallContext,
  type CallOptions,
  type Handlers,
  type Transport,
} from '#shared/api/transport'
import { cancelled, traceOfFailure, type Outcome } from '#shared/errors'
import type { RunSummary } from '#shared/runs/run'
import { logPathIn, logTo } from '../files/log-file'
import { renewCopiedBinding } from '../runtime/install'
import { explainCorruption, explainStorage } from '../store/refusals'
import { readSummary, setOwner } from '../store/tables/runs'
import { Workspace } from '../store/workspace'
import { handlersFor } from './calls/handlers'
import { isAnsweredInService, type OwnCall } from './calls/placement'
import { WorkerPool } from './calls/pool'
import type { Central } from './central'
import { Converter } from './data/converter'
import { outputFile, type OutputFile } from './exchange/outputs'
import type { Host } from './host'
import { controlHandlers } from './running/control'
import { Supervisor } from './running/supervisor'
import { Watch } from './running/watch'
import { Devices } from './system/devices'
import { switchingFor } from './system/switching'
import { describeSystem } from './system/system'
import { Troubles } from './troubles'

export interface Service {
  /** Checks each call against the contract. */
  call: Transport
  /** For changes to the workspace or to `troubles`. Returns a function that ends the subscription. */
  onChange(listener: () => void): () => void
  /** The active runs that this process trains itself. */
  ownRuns(): RunSummary[]
  /** What the service's own chores fail with at present, for the user. */
  troubles(): string[]
  /** For a command's --out. It is no call, since a page must not be able to replace files. */
  outputFile(path: string, mayOverwrite?: boolean): OutputFile
  /** Waits a moment for Slurm's word on the runs that were taken over. */
  askSlurm(): Promise<void>
  /** Saves and stops this process's runs, which keep their places in the queue, and waits for their trainers. Those on Slurm go on. */
  suspend(): Promise<void>
  /** Suspends, and cancels the calls that are under way. */
  close(): Promise<void>
}

export interface ServiceOptions {
  /** Whether long calls go to workers. A command that makes one call after another has nobody waiting meanwhile. */
  hasWorkers?: boolean
}

const CLOSING = 'Foldwise is closing, so this was cancelled.'

/** Its first look at the runs may be the first to meet a damaged page. */
function startWatch(workspace: Workspace, start: () => Watch): Watch {
  try {
    return start()
  } catch (error) {
    workspace.close()
    throw explainCorruption(workspace.databasePath, error)
  }
}

/** For work that leaves nothing behind, and so need not be waited for. */
const untilCancelled = <Value>(work: Promise<Value>, { signal }: CallContext): Promise<Value> =>
  new Promise((resolve, reject) => {
    signal.addEventListener('abort', () => reject(cancelled()))
    work.then(resolve, reject)
  })

/** Also turns what `work` throws into a rejection. */
const atOnce = (work: () => void): Promise<void> => new Promise((resolve) => resolve(work()))

export function openService(host: Host, { hasWorkers = false }: ServiceOptions = {}): Service {
  const workspace = new Workspace(host.workspace)
  renewCopiedBinding(host)
  const { db } = workspace
  const log = logTo(logPathIn(host.workspace))
  const troubles = new Troubles(log)
  const converter = new Converter(workspace, host)
  const devices = new Devices(host)
  const supervisor = new Supervisor(workspace, host, troubles)
  const watch = startWatch(workspace, () => new Watch(workspace, supervisor, troubles))
  const underWay = new Map<Promise<unknown>, AbortController>()
  let closed: Promise<void> | undefined

  const central: Central = {
    takeRuns: (runs) =>
      atOnce(() => {
        workspace.mustWrite(() => runs.forEach(({ id }) => setOwner(db, id, workspace.owners.self)))
        supervisor.take(runs)
      }),
    interruptOrphans: () => atOnce(() => watch.interruptOrphans()),
    convert: (conversion, call) => converter.convert(conversion, call),
    isCopyWhole: (check, { signal }) => converter.isWhole(check, signal),
    findGpus: () => devices.gpus(),
    listPartitions: () => devices.partitions(),
  }
  const ownHandlers: Pick<Handlers, OwnCall> = {
    ...controlHandlers(workspace, supervisor),
    ...switchingFor(host, db),
    readSystem: (_, call) => untilCancelled(describeSystem(host, devices), call),
  }
  const dispatch = dispatcherFor((call) => ({
    ...handlersFor({ host, workspace, devices, central }, call),
    ...ownHandlers,
  }))
  const pool = hasWorkers
    ? new WorkerPool(
        host,
        central,
        () => watch.clearUp(),
        (error) => troubles.report('start a worker', error),
      )
    : undefined

  async function call(name: string, input: unknown, options: CallOptions = {}): Promise<Outcome<unknown>> {
    const isLong = isCallName(name) && !isAnsweredInService(name, input)
    const controller = new AbortController()
    const cancel = (): void => controller.abort()
    if (closed && isLong) controller.abort(cancelled(CLOSING))
    if (options.signal?.aborted) cancel()
    options.signal?.addEventListener('abort', cancel)
    const answering = (isLong && pool ? pool.call : dispatch)(name, input, { ...options, signal: controller.signal })
    underWay.set(answering, controller)
    const outcome = await answering
    underWay.delete(answering)
    options.signal?.removeEventListener('abort', cancel)
    const isFault = !outcome.ok && outcome.error.kind === 'internal' && outcome.error.code !== 'cancelled'
    if (isFault) log(`${name} failed: ${traceOfFailure(outcome.error)}`)
    return explainStorage(workspace, outcome)
  }

  async function close(): Promise<void> {
    for (const controller of underWay.values()) controller.abort(cancelled(CLOSING))
    await Promise.all([supervisor.suspend(), converter.close(), ...underWay.keys()])
    await pool?.close()
    // A call may have handed its runs over just as it was cancelled.
    await supervisor.close()
    watch.close()
    workspace.close()
  }

  return {
    call,
    ownRuns: () => supervisor.ownIds.map((id) => readSummary(db, id)),
    troubles: () => troubles.messages,
    outputFile: (path, mayOverwrite) => outputFile(workspace, path, mayOverwrite),
    onChange: (listener) => watch.onChange(listener),
    askSlurm: () => supervisor.askSlurm(),
    suspend: () => supervisor.suspend(),
    close: () => (closed ??= close()),
  }
}
