// TensorFlow's own builds of its C library.
import { createHash } from 'node:crypto'
import { createWriteStream, existsSync, mkdirSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { messageOf } from '#shared/errors'
import { formatBytes } from '#shared/format'
import { remove } from '../files/disk'
import { runProgram } from './programs'

export interface Archive {
  /** As `${process.platform}-${process.arch}`. */
  platform: string
  isCudaBuild: boolean
  url: string
  sha256: string
}

const official = (platform: string, version: string, name: string, sha256: string): Archive => ({
  platform,
  isCudaBuild: name.startsWith('gpu'),
  url: `https://storage.googleapis.com/tensorflow/versions/${version}/libtensorflow-${name}`,
  sha256,
})

export const ARCHIVES: readonly Archive[] = [
  official(
    'linux-x64',
    '2.18.0',
    'gpu-linux-x86_64.tar.gz',
    '6ca25aae03548cf76f6f68f00bdf53ec39710f08cee23bf6419b9e6e27feca5c',
  ),
  official(
    'linux-x64',
    '2.18.0',
    'cpu-linux-x86_64.tar.gz',
    '605bfcb370c7e7ec981eabada880f60784e3de018395be95c95c3e5592c3d9a2',
  ),
  official(
    'darwin-arm64',
    '2.18.0',
    'cpu-darwin-arm64.tar.gz',
    '462257d2792730dcb131fcf21bc826192ae5a2c418535f6347d051f10fc8be8a',
  ),
  official(
    'win32-x64',
    '2.18.1',
    'cpu-windows-x86_64.zip',
    '28acdcea6c6b34828cf0e95e67802b0f3577d51bc2e8915de811b7aa0b04452d',
  ),
]

const MOST_BYTES = 2 * 2 ** 30
const REPORT_EVERY_BYTES = 25 * 2 ** 20

async function download(
  { url, sha256 }: Archive,
  file: string,
  say: (text: string) => void,
  signal?: AbortSignal,
): Promise<void> {
  const response = await fetch(url, { signal }).catch((error: unknown) => {
    throw new Error(`the download did not start (${messageOf((error as Error).cause ?? error)})`)
  })
  if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`)
  const hash = createHash('sha256')
  async function* measure(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    let received = 0
    for await (const chunk of chunks) {
      hash.update(chunk)
      if ((received % REPORT_EVERY_BYTES) + chunk.length >= REPORT_EVERY_BYTES) {
        say(`  ${formatBytes(received + chunk.length)} downloaded\n`)
      }
      received += chunk.length
      if (received > MOST_BYTES) throw new Error(`the download is over ${formatBytes(MOST_BYTES)}`)
      yield chunk
    }
  }
  await pipeline(response.body, measure, createWriteStream(file))
  const found = hash.digest('hex')
  if (found !== sha256) throw new Error(`the download's SHA-256 is ${found}, not ${sha256}, so it was thrown away`)
}

/** Nothing is unpacked before its hash is known to be right. */
export async function fetchArchive(
  archive: Archive,
  parent: string,
  say: (text: string) => void,
  signal?: AbortSignal,
): Promise<string> {
  const folder = join(parent, `archive-${archive.sha256.slice(0, 12)}`)
  if (existsSync(folder)) return folder
  const aside = `${folder}.${process.pid}.part`
  try {
    mkdirSync(join(aside, 'unpacked'), { recursive: true })
    await download(archive, join(aside, 'download'), say, signal)
    await runProgram('tar', ['-xf', join(aside, 'download'), '-C', join(aside, 'unpacked')])
    renameSync(join(aside, 'unpacked'), folder)
    return folder
  } finally {
    remove(aside)
  }
}
