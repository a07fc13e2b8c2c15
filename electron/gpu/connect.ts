// Finds this machine's adapters, and opens one.
import { existsSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { NO_ADAPTER, type Adapter, type AdapterKind } from '#shared/api/adapters'
import type { Connection, Opened } from './calls'
import { connectToChromium } from './chromium'
import { connectToDawn } from './dawn'

export type Gpu = Connection & Opened

const SEARCH_SECONDS = 20

const connect = async (isSoftware: boolean): Promise<Connection> =>
  process.versions.electron ? connectToChromium(isSoftware) : connectToDawn()

/** Chromium is started one way for the machine's own drivers, and another for the software that it brings. */
async function lookFor(isSoftware: boolean): Promise<{ connection: Connection; adapters: Adapter[] }> {
  const connection = await connect(isSoftware)
  const timeout = sleep(SEARCH_SECONDS * 1000, undefined, { ref: false }).then(() => {
    throw new Error(`The graphics driver gave no answer within ${SEARCH_SECONDS} s.`)
  })
  try {
    const adapters = await Promise.race([connection.adapters(), timeout])
    return { connection, adapters: adapters.filter((adapter) => adapter.isSoftware === isSoftware) }
  } catch (error) {
    connection.close()
    throw error
  }
}

/** On Linux without any of these, Chromium would try a software driver of the system's, and can hang on an old one. */
const GPU_FILES = ['/dev/dri', '/dev/nvidiactl', '/dev/dxg']
const mayHaveGpu = (): boolean =>
  process.platform !== 'linux' || !process.versions.electron || GPU_FILES.some(existsSync)

const SEARCHES: Record<AdapterKind, boolean[]> = { hardware: [false], software: [true], any: [false, true] }

const searchesFor = (kind: AdapterKind): boolean[] => SEARCHES[kind].filter((isSoftware) => isSoftware || mayHaveGpu())

/** The one that a run would take comes first. */
export async function listAdapters(kind: AdapterKind): Promise<Adapter[]> {
  const all: Adapter[] = []
  for (const isSoftware of searchesFor(kind)) {
    const { connection, adapters } = await lookFor(isSoftware)
    connection.close()
    all.push(...adapters)
  }
  return all
}

export async function openGpu(kind: AdapterKind): Promise<Gpu> {
  for (const isSoftware of searchesFor(kind)) {
    const { connection, adapters } = await lookFor(isSoftware)
    let opened: Opened | undefined
    try {
      if (adapters.length > 0) opened = await connection.open(adapters[0].name)
    } finally {
      if (!opened) connection.close()
    }
    if (opened) return { ...connection, ...opened }
  }
  throw new Error(NO_ADAPTER)
}
