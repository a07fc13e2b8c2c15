import { statfsSync } from 'node:fs'
import { cpus, totalmem } from 'node:os'
import { messageOf } from '#shared/errors'
import { javascriptNotice, type SystemReport } from '#shared/api/system'
import { sizeOf } from '../../files/disk'
import { findCards } from '../../runtime/gpus'
import { failsInApp } from '../../runtime/install'
import { checkInstalled, whyNotNative, type NativeRecord } from '../../runtime/native'
import { whyNoGpuBuild } from '../../runtime/sources'
import { hostVersions } from '../../runtime/version'
import { nearestExisting, sqliteVersion } from '../../store/examine'
import { Layout } from '../../store/layout'
import { isNetworkDisk } from '../../store/network-disk'
import type { Devices } from './devices'
import type { Host } from '../host'

const OWN_EXECUTABLE = process.versions.electron
  ? `Electron ${process.versions.electron}`
  : `Node ${process.versions.node}`

/** Tries the library again instead of trusting the record. */
async function describeTensorflow(host: Host, record: NativeRecord | null): Promise<SystemReport['tensorflow']> {
  const installed = record?.installed
  const common = {
    source: installed?.source ?? null,
    folder: installed?.folder ?? null,
    attempts: record?.attempts ?? [],
    checkedIn: installed ? [OWN_EXECUTABLE, ...(host.app ? [host.app.title] : [])] : [],
  }
  const fallback = (cause: string): SystemReport['tensorflow'] => ({
    backend: 'javascript',
    version: null,
    ...common,
    isUsual: false,
    notice: javascriptNotice(cause),
  })
  if (!installed) return fallback(whyNotNative(record))
  try {
    const { version } = await checkInstalled(host.launcher, host.env, installed, null)
    const { app } = host
    const notice = app
      ? await checkInstalled(app.launcher, host.env, installed, null).then(
          () => null,
          (error: unknown) => failsInApp(app.title, error),
        )
      : null
    return { backend: 'tensorflow', version, ...common, isUsual: installed.isCudaBuild === false, notice }
  } catch (error) {
    return fallback(`Native TensorFlow no longer works (${messageOf(error)}).`)
  }
}

async function describeWorkspace({
  path,
  runsFolder,
  datasetsFolder,
  databasePath,
}: Layout): Promise<SystemReport['workspace']> {
  const [runBytes, datasetBytes, mainBytes, journalBytes] = await Promise.all(
    [runsFolder, datasetsFolder, databasePath, `${databasePath}-wal`].map(sizeOf),
  )
  const disk = nearestExisting(path)
  const { bavail, bsize } = statfsSync(disk)
  return {
    path,
    journal: isNetworkDisk(disk) ? 'delete' : 'wal',
    runBytes,
    datasetBytes,
    databaseBytes: mainBytes + journalBytes,
    freeBytes: bavail * bsize,
  }
}

export async function describeSystem(host: Host, devices: Devices): Promise<SystemReport> {
  const [tensorflow, gpus, cards, partitions, workspace] = await Promise.all([
    describeTensorflow(host, devices.native),
    devices.gpus(),
    findCards(host.env),
    devices.partitions().catch(() => null),
    describeWorkspace(new Layout(host.workspace)),
  ])
  return {
    versions: { ...hostVersions(), sqlite: sqliteVersion() },
    platform: `${process.platform}-${process.arch}`,
    cpu: {
      model: cpus().at(0)?.model.trim() ?? 'unknown',
      cores: host.cores,
      memoryBytes: totalmem(),
      hasKernels: devices.hasKernels,
    },
    tensorflow,
    gpu: {
      cards,
      inUse: gpus.usable.length > 0,
      usable: gpus.usable.map(({ index }) => index),
      explanation: gpus.explanation,
      hasBuild: !whyNoGpuBuild(),
    },
    slurm: partitions && { partitions },
    workspace,
  }
}
