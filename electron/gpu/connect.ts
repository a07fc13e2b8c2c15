// Finds this machine's adapters, and opens one.
import { NO_ADAPTER, type Adapter, type AdapterKind } from '#shared/api/adapters'
import type { Connection, Opened } from './calls'
import { connectToChromium } from './chromium'
import { connectToDawn } from './dawn'

export type Gpu = Connection & Opened

const connect = async (isSoftware: boolean): Promise<Connection> =>
  process.versions.electron ? connectToChromium(isSoftware) : connectToDawn()

/** Chromium is started one way for the machine's own drivers, and another for the software that it brings. */
async function lookFor(isSoftware: boolean): Promise<{ connection: Connection; adapters: Adapter[] }> {
  const connection = await connect(isSoftware)
  const adapters = await connection.adapters()
  return { connection, adapters: adapters.filter((adapter) => adapter.isSoftware === isSoftware) }
}

const SEARCHES: Record<AdapterKind, boolean[]> = { hardware: [false], software: [true], any: [false, true] }

/** A broken driver may take Chromium down, which is only an error if nothing else is left to try. */
async function* search(kind: AdapterKind): AsyncGenerator<Awaited<ReturnType<typeof lookFor>>> {
  for (const isSoftware of SEARCHES[kind]) {
    const found = await lookFor(isSoftware).catch((error: unknown) => {
      if (isSoftware === SEARCHES[kind].at(-1)) throw error
    })
    if (found) yield found
  }
}

/** The one that a run would take comes first. */
export async function listAdapters(kind: AdapterKind): Promise<Adapter[]> {
  const all: Adapter[] = []
  for await (const { connection, adapters } of search(kind)) {
    connection.close()
    all.push(...adapters)
  }
  return all
}

export async function openGpu(kind: AdapterKind): Promise<Gpu> {
  for await (const { connection, adapters } of search(kind)) {
    if (adapters.length > 0) return { ...connection, ...(await connection.open(adapters[0].name)) }
    connection.close()
  }
  throw new Error(NO_ADAPTER)
}
