import { statfsSync } from 'node:fs'
import { cpus, totalmem } from 'node:os'
import { messageOf } from '#shared/errors'
import { javascriptNotice, type SystemReport } from '#shared/system'
import { sizeOf } from '../files/disk'
import { findCards } from '../runtime/gpus'
import { checkInstalled, whyNotNative, type NativeRecord } from '../runtime/native'
import { hostVersions } from '../runtime/version'
import type { Workspace } from '../store/workspace'
import type { Devices } from './devices'
import type { Host } from './host'

/** Tries the library again instead of trusting the record. */
async function describeTensorflow(host: Host, record: NativeRecord | null): Promise<SystemReport['tensorflow']> {
  const installed = record?.installed
  const common = {
    source: installed?.source ?? null,
    folder: installed?.folder ?? null,
    attempts: record?.attempts ?? [],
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
    return { backend: 'tensorflow', version, ...common, isUsual: installed.isCudaBuild === false, notice: null }
  } catch (error) {
    return fallback(`Native TensorFlow no longer works (${messageOf(error)}).`)
  }
}

export async function describeSystem(host: Host, workspace: Workspace, devices: Devices): Promise<SystemReport> {
  const { path, db, databasePath } = workspace
  const [journal, sqlite] = [db.journal, db.version]
  const [tensorflow, gpus, cards, partitions, [runBytes, datasetBytes, mainBytes, journalBytes]] = await Promise.all([
    describeTensorflow(host, devices.native),
    devices.gpus(),
    findCards(host.env),
    devices.partitions().catch(() => null),
    Promise.all([workspace.runsFolder, workspace.datasetsFolder, databasePath, `${databasePath}-wal`].map(sizeOf)),
  ])
  const { bavail, bsize } = statfsSync(path)
  return {
    versions: { ...hostVersions(), sqlite },
    platform: `${process.platform}-${process.arch}`,
    cpu: { model: cpus().at(0)?.model.trim() ?? 'unknown', cores: host.cores, memoryBytes: totalmem() },
    tensorflow,
    gpu: {
      cards,
      inUse: gpus.usable.length > 0,
      usable: gpus.usable.map(({ index }) => index),
      explanation: gpus.explanation,
    },
    slurm: partitions && { partitions },
    workspace: {
      path,
      journal,
      runBytes,
      datasetBytes,
      databaseBytes: mainBytes + journalBytes,
      freeBytes: bavail * bsize,
    },
  }
}
