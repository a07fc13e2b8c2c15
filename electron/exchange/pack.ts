// A run as one file: a gzipped tar whose first entry is its manifest.
import { createReadStream, createWriteStream, mkdirSync, statfsSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { Readable } from 'node:stream'
import { buffer } from 'node:stream/consumers'
import { pipeline } from 'node:stream/promises'
import { createGunzip, createGzip } from 'node:zlib'
import tar from 'tar-stream'
import { z } from 'zod'
import type { CallContext } from '#shared/api/transport'
import { sum } from '#shared/arrays'
import { InputError, messageOf } from '#shared/errors'
import { formatBytes, quote } from '#shared/format'
import { LIMITS } from '#shared/limits'
import { isDiskFull } from '../files/disk'
import { checkPack, type PackFolders } from './check-pack'
import { isPackedName, manifestSchema, PACK_FILES, PACK_FORMAT, type Manifest } from './manifest'

/** Without the folder that it was checked in. */
const causeOf = (error: unknown, folder: string): string =>
  messageOf(error).replaceAll(folder, '').slice(0, 300).replace(/\.$/, '')

const tooLong = (): string =>
  `its scores and log take over ${formatBytes(LIMITS.manifestBytes)}, the most that a pack may hold`

function manifestText(manifest: Manifest): string {
  try {
    const text = JSON.stringify(manifest)
    if (Buffer.byteLength(text) <= LIMITS.manifestBytes) return text
  } catch {
    // Longer than a string can be.
  }
  throw new Error(tooLong())
}

/** Holds a run to all that `extractPack` will, so that no pack is written which cannot be read. Gives its manifest. */
export function preparePack(
  id: string,
  draft: unknown,
  files: ReadonlyMap<string, string>,
  folders: PackFolders,
): Manifest {
  try {
    const text = manifestText(checkManifest(draft))
    const bytes = sum([...files.values()].map((path) => statSync(path).size))
    if (bytes > LIMITS.packBytes) {
      throw new Error(`its files take ${formatBytes(bytes)}, and a pack may hold ${formatBytes(LIMITS.packBytes)}`)
    }
    // As it will be read, since JSON has no NaN.
    const manifest = checkManifest(JSON.parse(text))
    checkPack(folders, manifest)
    return manifest
  } catch (error) {
    throw new InputError(`Run ${id} cannot be packed: ${causeOf(error, folders.run)}. Nothing was written.`, {
      cause: error,
    })
  }
}

/** `files` has, by its name in the pack, the path of each. */
export async function writePack(
  path: string,
  manifest: Manifest,
  files: ReadonlyMap<string, string>,
  call?: CallContext,
): Promise<void> {
  const archive = tar.pack()
  async function* untilCancelled(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) {
      call?.signal.throwIfAborted()
      yield chunk
    }
  }
  async function fill(): Promise<void> {
    archive.entry({ name: PACK_FILES.manifest }, JSON.stringify(manifest))
    for (const [index, [name, source]] of [...files].entries()) {
      call?.report({ text: 'Packing its files', share: index / files.size })
      const entry = archive.entry({ name, size: statSync(source).size })
      await pipeline(createReadStream(source), untilCancelled, entry as unknown as NodeJS.WritableStream)
    }
    archive.finalize()
  }
  // Weights hardly compress, so more effort would only cost time.
  const writing = pipeline(Readable.from(archive), createGzip({ level: 1 }), createWriteStream(path, { flush: true }))
  await Promise.all([writing, fill().catch((error: Error) => archive.destroy(error))])
}

function checkManifest(raw: unknown): Manifest {
  const parsed = manifestSchema.safeParse(raw)
  if (parsed.success) return parsed.data
  throw new Error(`at ${quote(parsed.error.issues[0].path.join('.'))}`, { cause: parsed.error })
}

function parseManifest(path: string, bytes: Buffer): Manifest {
  const raw: unknown = JSON.parse(bytes.toString())
  const format = z.object({ format: z.number() }).safeParse(raw).data?.format ?? 0
  if (format > PACK_FORMAT) {
    throw new InputError(`${path} was packed by a newer Foldwise. Update Foldwise to unpack it.`)
  }
  try {
    return checkManifest(raw)
  } catch (error) {
    throw new InputError(`${path}: its manifest is damaged, or from a newer Foldwise, ${messageOf(error)}.`, {
      cause: error,
    })
  }
}

/** Writes only plain files of known names into `folder`, and refuses the whole pack for any other entry. */
export async function extractPack(path: string, folder: string): Promise<Manifest> {
  const archive = tar.extract()
  const { bavail, bsize } = statfsSync(folder)
  const seen = new Set<string>()
  let manifest: Manifest | undefined = undefined
  let total = 0

  async function take(): Promise<void> {
    for await (const entry of archive) {
      const { name, type, size = 0 } = entry.header
      const content = Readable.from(entry)
      if (!manifest) {
        if (name !== PACK_FILES.manifest || type !== 'file') throw new InputError(`${path}: this is not a packed run.`)
        if (size > LIMITS.manifestBytes) throw new InputError(`${path}: ${tooLong()}.`)
        manifest = parseManifest(path, await buffer(content))
        continue
      }
      if (type !== 'file' || !isPackedName(name, manifest.folds.length) || seen.has(name)) {
        throw new InputError(
          `${path}: it holds ${quote(name)}, which is no part of a packed run. Nothing was unpacked.`,
        )
      }
      seen.add(name)
      if ((total += size) > Math.min(LIMITS.packBytes, bavail * bsize)) {
        throw new InputError(
          `${path}: it unpacks to more than ${formatBytes(Math.min(LIMITS.packBytes, bavail * bsize))}, which is all that there is room for.`,
        )
      }
      mkdirSync(dirname(join(folder, name)), { recursive: true })
      await pipeline(content, createWriteStream(join(folder, name), { flags: 'wx', flush: true }))
    }
  }
  try {
    const feeding = pipeline(createReadStream(path), createGunzip(), archive as unknown as NodeJS.WritableStream)
    const [taken, fed] = await Promise.allSettled([take(), feeding])
    const faults = [taken, fed].flatMap((outcome) => (outcome.status === 'rejected' ? [outcome.reason as unknown] : []))
    if (faults.length > 0) throw faults[0]
  } catch (error) {
    if (error instanceof InputError || isDiskFull(error)) throw error
    throw new InputError(
      `${path}: this is not a whole packed run (${messageOf(error).slice(0, 200)}). Was it copied completely?`,
      { cause: error },
    )
  }
  if (!manifest) throw new InputError(`${path}: this is not a packed run.`)
  try {
    checkPack({ run: folder, bulk: folder }, manifest)
  } catch (error) {
    throw new InputError(`${path} is damaged, and nothing was unpacked: ${causeOf(error, folder)}.`, { cause: error })
  }
  return manifest
}
