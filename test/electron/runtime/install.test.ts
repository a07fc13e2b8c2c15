// The order of TensorFlow's sources. The real library is put behind a stand-in conda client and a local server.
import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { connect } from 'node:net'
import { join } from 'node:path'
import { pipeline } from 'node:stream'
import { describe, expect, onTestFinished, test } from 'vitest'
import { childLauncher } from '#electron/process/child-launcher'
import { findAppExecutable } from '#electron/runtime/app-executable'
import { fetchArchive } from '#electron/runtime/archive'
import { checkInApp, installTensorflow, renewCopiedBinding } from '#electron/runtime/install'
import { readNativeRecord, writeNativeRecord } from '#electron/runtime/native'
import { findProgram } from '#electron/runtime/programs'
import { commandLine } from '../../support/cli'
import { folderWith } from '../../support/data'
import { fakePrograms, TWO_CARDS } from '../../support/service'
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
  test('comes first from a named folder, which is remembered and not set up twice', { tags: ['slow'] }, async () => {
    const cache = scratch()
    const record = await install({ cache, namedFolder: native.folder, scripts: { micromamba: 'exit 1' } })
    expect(outcomes(record)).toEqual([[`the folder ${native.folder}`, true]])
    expect(record.installed.version).toEqual(native.version)
    expect(await install({ cache, tools: [] })).toEqual(record)

    // A binding of an earlier release is made again if it can be, and kept if not.
    const { recipe, ...earlier } = record.installed
    writeNativeRecord(cache, { ...record, installed: earlier })
    expect((await install({ cache, tools: [] })).installed).toEqual(earlier)
    const { installed } = await install({ cache })
    expect(installed).toMatchObject({ folder: native.folder, recipe })
    expect(installed.binding).not.toBe(earlier.binding)

    expect(await install({ cache, fresh: true })).toMatchObject({ namedFolder: null, installed: null })
  })

  test('has a binding that never tells the allocator a size, since it would tell a wrong one', () => {
    const imported = execFileSync('nm', ['--dynamic', '--undefined-only', '--demangle', native.binding]).toString()
    expect(imported).toContain('operator delete(void*)')
    expect(imported).not.toMatch(/operator delete(\[\])?\(void\*, unsigned long/)
  })

  test("has its binding renewed by an installed app's upgrade", () => {
    const cache = scratch()
    const app = folderWith({ 'native/version': '2', 'native/binding.node': 'new', 'switched/binding.node': 'old' })
    cpSync(join(BUILT, 'binding'), join(app, 'electron', 'binding'), { recursive: true })
    const installed = { ...native, binding: join(app, 'switched', 'binding.node'), recipe: undefined }
    writeNativeRecord(cache, { installed, attempts: [], namedFolder: null, hadDriver: true })
    renewCopiedBinding({ built: join(app, 'electron'), cache })
    expect(readFileSync(installed.binding, 'utf8')).toBe('new')
  })

  test("is checked in the app's own executable, where it may fail though it works in Node", async () => {
    const cache = scratch()
    const root = folderWith({ 'node_modules/electron/package.json': '{}' })
    writeNativeRecord(cache, { installed: native, attempts: [], namedFolder: null, hadDriver: false })
    const electron = '[ "$1" = --print ] && echo 45.0.0 && exit; kill -TRAP $$'
    const env = { ...process.env, ELECTRON_OVERRIDE_DIST_PATH: fakePrograms({ electron }) }
    const app = findAppExecutable(join(root, 'out', 'electron'), env)
    expect(await checkInApp(app, { cache, env })).toMatch(/not in Electron 45\.0\.0.*a check in native code failed/)

    const cli = commandLine(scratch(), env)
    const { tensorflow, selfTest } = JSON.parse((await cli.run(['doctor', '--self-test', 'mlp', '--json'])).stdout)
    expect(tensorflow.notice).toContain('not in Electron 45.0.0')
    expect(selfTest).toMatchObject([{ ok: false, error: expect.stringContaining('SIGTRAP') }])
  })

  test('is not taken from a CUDA environment that was made with fewer packages', { tags: ['slow'] }, async () => {
    const cache = scratch()
    const log = join(scratch(), 'calls')
    const folder = join(cache, 'tensorflow', 'conda-2.19.1-cuda')
    mkdirSync(folder, { recursive: true })
    writeFileSync(join(folder, '.complete'), '')
    const installed = { ...native, folder, source: 'conda-forge, CUDA build', isCudaBuild: true, recipe: undefined }
    writeNativeRecord(cache, { installed, attempts: [], namedFolder: null, hadDriver: true })
    const conda = `echo "$*" >> ${log}; mkdir -p "$4" && ln -s "${native.folder}/lib" "${native.folder}/include" "$4"`
    const record = await install({ cache, scripts: { conda } })
    expect(record.installed).toMatchObject({ isCudaBuild: true, folder: expect.stringMatching(/cuda-\w{8}$/) })
    expect(readFileSync(log, 'utf8')).toMatch(/ cuda-cupti .* nccl /)
  })

  test('is fetched beside a folder of its usual name that Foldwise did not begin', async () => {
    const cache = folderWith({ 'tensorflow/conda-2.19.1-cpu/mine.txt': 'kept' })
    await install({ cache, scripts: { conda: 'exit 1' } })
    expect(readFileSync(join(cache, 'tensorflow/conda-2.19.1-cpu/mine.txt'), 'utf8')).toBe('kept')
  })

  test("is not taken from TensorFlow's own CUDA archive for a card that is too new for it", async () => {
    const scripts = { 'nvidia-smi': `case "$1" in *compute_cap) echo 12.0;; *) ${TWO_CARDS['nvidia-smi']};; esac` }
    const archives = [{ ...(await servedArchive()), isCudaBuild: true }]
    expect((await install({ scripts, archives })).attempts.at(-1).detail).toContain('RTX 50')
  })

  test('is downloaded through the proxy that the environment names', async () => {
    const archive = await servedArchive()
    const tunnels = []
    const proxy = createServer().listen(0, '127.0.0.1')
    proxy.on('connect', ({ url }, client) => {
      tunnels.push(url)
      client.write('HTTP/1.1 200 OK\r\n\r\n')
      pipeline(client, connect(new URL(archive.url).port, '127.0.0.1'), client, () => undefined)
    })
    await once(proxy, 'listening')
    onTestFinished(() => proxy.close().closeAllConnections())
    const env = { HTTP_PROXY: `http://127.0.0.1:${proxy.address().port}` }
    expect(readdirSync(await fetchArchive(archive, scratch(), { env, say() {} }))).toEqual(['include', 'lib'])
    expect(tunnels).toEqual([new URL(archive.url).host])
  })

  test(
    "with a driver, comes from conda-forge's CUDA build or, failing that, its CPU build",
    { tags: ['slow'] },
    async () => {
      const log = join(scratch(), 'calls')
      const conda = `echo "$*" >> ${log}; case "$*" in *cuda*) echo "nothing provides __cuda" >&2; exit 1;; esac
      mkdir -p "$4" && ln -s "${native.folder}/lib" "${native.folder}/include" "$4"`
      const record = await install({ namedFolder: scratch(), scripts: { ...TWO_CARDS, conda } })
      expect(outcomes(record).slice(1)).toEqual([
        ['conda-forge, CUDA build', false],
        ['conda-forge, CPU build', true],
      ])
      expect(record.attempts.map(({ detail }) => detail).join()).toMatch(
        /has no include.*nothing provides __cuda.*works/,
      )
      expect(readFileSync(log, 'utf8')).toMatch(/--override-channels --channel conda-forge .*=cuda\*\n.*=cpu\*\n$/)
    },
  )

  test('without a conda client, comes from the archive', { tags: ['slow'] }, async () => {
    const record = await install({ archives: [await servedArchive()] })
    expect(outcomes(record)).toEqual([
      ['conda-forge, CPU build', false],
      ["TensorFlow's archive, CPU build", true],
    ])
  })

  test('does not come from an archive with another hash, of which nothing is kept', async () => {
    const cache = scratch()
    const record = await install({ cache, archives: [await servedArchive('0'.repeat(64))] })
    expect(record.installed).toEqual(null)
    expect(record.attempts.at(-1).detail).toEqual(expect.stringContaining('SHA-256'))
    expect(readdirSync(join(cache, 'tensorflow'))).toEqual(['native.json'])
    expect(readNativeRecord(cache)).toEqual(record)
  })

  test('is not downloaded when there is no compiler to use it', async () => {
    const marker = join(scratch(), 'called')
    const record = await install({ tools: [], scripts: { micromamba: `: > ${marker}` } })
    expect(record.attempts[0].detail).toEqual(expect.stringContaining('no C++ compiler'))
    expect(existsSync(marker)).toEqual(false)
  })
})
