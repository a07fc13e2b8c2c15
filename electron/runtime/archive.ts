// TensorFlow's own builds of its C library.
import { createHash } from 'node:crypto'
import { createWriteStream, existsSync, mkdirSync, mkdtempSync } from 'node:fs'
import { join, win32 } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { messageOf } from '#shared/errors'
import { formatBytes } from '#shared/format'
import { removeTemporary, rename } from '../files/disk'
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

interface Fetching {
  env: NodeJS.ProcessEnv
  say: (text: string) => void
  signal?: AbortSignal
}

/** The one that comes with Windows opens a zip. Git's, which may be first on PATH, does not, and takes C: for a host. */
export const tarFor = (env: NodeJS.ProcessEnv, platform = process.platform): string =>
  platform === 'win32' ? win32.join(env.SystemRoot ?? 'C:\\Windows', 'System32', 'tar.exe') : 'tar'

async function download({ url, sha256 }: Archive, file: string, { env, say, signal }: Fetching): Promise<void> {
  // Node's own fetch ignores a proxy.
  const { EnvHttpProxyAgent, fetch } = await import('undici')
  const dispatcher = new EnvHttpProxyAgent({
    httpProxy: env.http_proxy ?? env.HTTP_PROXY ?? '',
    httpsProxy: env.https_proxy ?? env.HTTPS_PROXY ?? '',
    noProxy: env.no_proxy ?? env.NO_PROXY ?? '',
  })
  const response = await fetch(url, { signal, dispatcher }).catch((error: unknown) => {
    throw new Error(`the download did not start (${messageOf((error as Error).cause ?? error)})`, { cause: error })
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
export async function fetchArchive(archive: Archive, parent: string, fetching: Fetching): Promise<string> {
  const folder = join(parent, `archive-${archive.sha256.slice(0, 12)}`)
  if (existsSync(folder)) return folder
  mkdirSync(parent, { recursive: true })
  const aside = mkdtempSync(`${folder}.part-`)
  try {
    mkdirSync(join(aside, 'unpacked'))
    await download(archive, join(aside, 'download'), fetching)
    await runProgram(tarFor(fetching.env), ['-xf', 'download', '-C', 'unpacked'], { cwd: aside })
    rename(join(aside, 'unpacked'), folder)
    return folder
  } finally {
    removeTemporary(aside)
  }
}
