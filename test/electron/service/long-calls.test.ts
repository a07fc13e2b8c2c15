// Long calls, as the app and `serve` answer them: in workers, with progress, and for as long as they are wanted.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { range } from '#shared/arrays'
import { fileWith, npyFolder, sines } from '../../support/data'
import { pidsOf } from '../../support/processes'
import { quick } from '../../support/runs'
import { testService } from '../../support/service'
import { scratch, until } from '../../support/setting'

const temporaryFolders = (home) =>
  readdirSync(join(home, 'owners'), { recursive: true }).filter((path) =>
    /(dataset|import|pack|predict)-\w{6}$/.test(path),
  )

test('a worker starts a run and streams its CSV, and whatever is cancelled stops and leaves nothing', async () => {
  let onLaunch = () => undefined
  const exits = []
  const { api, train, home } = testService({
    hasWorkers: true,
    meddle(launch) {
      onLaunch(launch)
      return { ...launch, onExit: (exit) => (exits.push(launch.title), launch.onExit(exit)) }
    },
  })
  const path = npyFolder(sines({ samples: 3000 }))
  const { id, status } = await train(quick(path, { train: { steps: 3 } }))
  expect(status).toBe('finished')

  const pieces = []
  expect(await api.readPredictions({ id }, { onText: (text) => void pieces.push(text) })).toBe('')
  expect(pieces.join('')).toBe(await api.readPredictions({ id }))

  const out = scratch()
  const cancellable = {
    'Foldwise export': (options) => api.exportRun({ id, format: 'onnx', path: join(out, 'model') }, options),
    'Foldwise predict': (options) => api.predict({ model: id, data: { path } }, options),
    'Foldwise importer': (options) => api.importRuns({ path: fileWith('log.csv', 'epoch,loss\n0,1\n') }, options),
  }
  for (const [title, call] of Object.entries(cancellable)) {
    const controller = new AbortController()
    onLaunch = (launch) => launch.title === title && controller.abort()
    await expect(call({ signal: controller.signal }), title).rejects.toMatchObject({ code: 'cancelled' })
    expect(exits).toContain(title)
  }
  const packing = new AbortController()
  const onProgress = ({ share }) => share !== undefined && packing.abort()
  const packed = testService({ home }).api.packRun({ id, path: out }, { signal: packing.signal, onProgress })
  await expect(packed).rejects.toMatchObject({ code: 'cancelled' })

  expect(readdirSync(out)).toEqual([])
  expect(temporaryFolders(home)).toEqual([])
  expect((await api.listRuns({})).total).toBe(1)
})

test('calls share one reading of a dataset, which goes on for as long as any of them wants it', async () => {
  const { api, launches } = testService()
  const path = npyFolder()
  const first = new AbortController()
  const heard = []
  const leaving = api.inspectDataset(
    { path },
    { signal: first.signal, onProgress: () => setImmediate(() => first.abort()) },
  )
  const staying = api.planRun(quick(path), { onProgress: ({ text }) => heard.push(text) })
  await expect(leaving).rejects.toMatchObject({ code: 'cancelled' })
  expect((await staying).folds).toHaveLength(2)
  expect(heard).toContain('Reading the dataset')
  expect(launches.filter(({ kind }) => kind === 'reader')).toHaveLength(1)
})

describe.runIf(process.platform === 'linux')('a worker that does not answer', () => {
  async function withFrozenWorker(options) {
    const service = testService({ hasWorkers: true })
    await service.api.listSweeps({})
    const [pid] = pidsOf('call-worker', service.home)
    process.kill(pid, 'SIGSTOP')
    return { ...service, pid, stuck: service.api.listSweeps({}, options).catch((error) => error) }
  }

  test('holds up no other call, and is ended when its call is cancelled', async () => {
    const controller = new AbortController()
    const { api, home, pid, stuck } = await withFrozenWorker({ signal: controller.signal })
    expect(await api.listRuns({})).toMatchObject({ total: 0 })
    expect(await Promise.all(range(3).map(() => api.listSweeps({})))).toEqual([[], [], []])
    controller.abort()
    expect(await stuck).toMatchObject({ code: 'cancelled' })
    expect(pidsOf('call-worker', home)).not.toContain(pid)
  })

  test('fails its call with the cause if it dies, which the log keeps, and is replaced', async () => {
    const { api, home, pid, stuck } = await withFrozenWorker()
    await api.listRuns({})
    process.kill(pid, 'SIGKILL')
    expect(await stuck).toMatchObject({ code: 'process-died', message: expect.stringContaining('SIGKILL') })
    expect(readFileSync(join(home, 'logs', 'foldwise.log'), 'utf8')).toMatch(/listSweeps failed: .*SIGKILL.*\n +at /)
    expect(await api.listSweeps({})).toEqual([])
  })
})

test('closing cancels what is under way, and leaves no process and no file of one', async () => {
  const { api, service, home, launches } = testService({ hasWorkers: true })
  const reading = api.inspectDataset({ path: npyFolder() }).catch((error) => error)
  await until('the reader', () => launches.some(({ kind }) => kind === 'reader'))
  await service.close()
  expect(await reading).toMatchObject({ code: 'cancelled' })
  expect(readdirSync(join(home, 'owners'), { recursive: true }).filter((path) => path.includes('dataset'))).toEqual([])
  if (process.platform === 'linux') expect([...pidsOf('call-worker', home), ...pidsOf('reader', home)]).toEqual([])
})
