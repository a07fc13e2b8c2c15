// The order of TensorFlow's sources. The real library is put behind a stand-in conda client and a local server.
import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { childLauncher } from '#electron/process/child-launcher'
import { installTensorflow } from '#electron/runtime/install'
import { readNativeRecord, writeNativeRecord } from '#electron/runtime/native'
import { findProgram } from '#electron/runtime/programs'
import { fakePrograms, TWO_CARDS } from '../../support/lab'
import { BUILT, lacksNative, native, scratch } from '../../support/setting'

/** PATH has the compiler's tools and the given scripts, and no real conda client. */
function install({ scripts = {}, cache = scratch(), tools = ['g++', 'as', 'ld', 'mkdir', 'ln'], ...options } = {}) {
  const folder = fakePrograms(scripts)
  for (const tool of tools) symlinkSync(findProgram([tool]), join(folder, tool))
  return installTensorflow({
    built: BUILT,
    cache,
    launcher: childLauncher(BUILT),
    env: { PATH: folder },
    say() {},
    archives: [],
    ...options,
  })
}

async function servedArchive(sha256) {
  const folder = scratch()
  for (const name of ['lib', 'include']) symlinkSync(join(native.folder, name), join(folder, name))
  const body = execFileSync('tar', ['-czf', '-', '-C', folder, 'lib', 'include'])
  const server = createServer((_, response) => response.end(body)).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  const url = `http://127.0.0.1:${server.address().port}/archive`
  return {
    platform: `${process.platform}-${process.arch}`,
    isCudaBuild: false,
    url,
    sha256: sha256 ?? createHash('sha256').update(body).digest('hex'),
  }
}

const outcomes = ({ attempts }) => attempts.map(({ source, ok }) => [source, ok])

describe.skipIf(lacksNative() || process.platform !== 'linux')('native TensorFlow', () => {
  test('comes first from a named folder, which is remembered and not set up twice', async () => {
    const cache = scratch()
    const record = await install({ cache, namedFolder: native.folder, scripts: { micromamba: 'exit 1' } })
    expect([outcomes(record), record.installed.version]).toEqual([
      [[`the folder ${native.folder}`, true]],
      native.version,
    ])
    expect(await install({ cache, tools: [] })).toEqual(record)

    // A binding of an earlier release is made again if it can be, and kept if not.
    const { mapsLargeBlocks, ...earlier } = record.installed
    writeNativeRecord(cache, { ...record, installed: earlier })
    expect((await install({ cache, tools: [] })).installed).toEqual(earlier)
    expect((await install({ cache })).installed).toMatchObject({ folder: native.folder, mapsLargeBlocks })
  })

  test("with a driver, comes from conda-forge's CUDA build or, failing that, its CPU build", async () => {
    const log = join(scratch(), 'calls')
    const conda = `echo "$*" >> ${log}; case "$*" in *cuda*) echo "nothing provides __cuda" >&2; exit 1;; esac
      mkdir -p "$4" && ln -s "${native.folder}/lib" "${native.folder}/include" "$4"`
    const record = await install({ namedFolder: scratch(), scripts: { ...TWO_CARDS, conda } })
    expect(outcomes(record).slice(1)).toEqual([
      ['conda-forge, CUDA build', false],
      ['conda-forge, CPU build', true],
    ])
    expect(record.attempts.map(({ detail }) => detail).join()).toMatch(/has no include.*nothing provides __cuda.*works/)
    expect(readFileSync(log, 'utf8')).toMatch(/--override-channels --channel conda-forge .*=cuda\*\n.*=cpu\*\n$/)
  })

  test('without a conda client, comes from the archive', async () => {
    const record = await install({ archives: [await servedArchive()] })
    expect(outcomes(record)).toEqual([
      ['conda-forge, CPU build', false],
      ["TensorFlow's archive, CPU build", true],
    ])
  })

  test('does not come from an archive with another hash, of which nothing is kept', async () => {
    const cache = scratch()
    const record = await install({ cache, archives: [await servedArchive('0'.repeat(64))] })
    expect([record.installed, record.attempts.at(-1).detail]).toEqual([null, expect.stringContaining('SHA-256')])
    expect([readdirSync(join(cache, 'tensorflow')), readNativeRecord(cache)]).toEqual([['native.json'], record])
  })

  test('is not downloaded when there is no compiler to use it', async () => {
    const marker = join(scratch(), 'called')
    const record = await install({ tools: [], scripts: { micromamba: `: > ${marker}` } })
    expect([record.attempts[0].detail, existsSync(marker)]).toEqual([expect.stringContaining('no C++ compiler'), false])
  })
})
