import { expect, test } from '@playwright/test'
import { writeNativeRecord } from '#electron/runtime/native'
import { isActive } from '#shared/runs/run'
import { npyFolder, sines } from '../support/data'
import { lacksNative, native, scratch } from '../support/setting'
import { balls, segmenting, volumeFolder } from '../support/volumes'
import { useDesktop } from './desktop'

const launch = useDesktop()
test.skip(lacksNative())

for (const [how, more] of Object.entries({ 'in a pool': {}, 'without one': { mapsLargeBlocks: false } })) {
  test(`a step's tensors may add up to more than Electron allows at once, ${how}`, { tag: '@slow' }, async () => {
    const cache = scratch()
    writeNativeRecord(cache, { installed: { ...native, ...more }, attempts: [], namedFolder: null, hadDriver: false })
    const { api } = await launch(scratch(), { FOLDWISE_CACHE: cache })
    const { id } = await api.startRun({
      data: { path: npyFolder(sines({ samples: 33, channels: 8, length: 2 ** 15 })) },
      model: { name: 'eegnet' },
      split: { by: 'none' },
      train: { steps: 1, batch: 33, select: 'last' },
      runtime: { kernels: 'plain' },
    })
    await expect.poll(async () => isActive((await api.readRun({ id })).status), { timeout: 120_000 }).toBe(false)
    expect(await api.readRun({ id })).toMatchObject({ status: 'finished', runtime: { backend: 'tensorflow' } })
  })
}

test(
  "without oneDNN, as on macOS, a 3D convolution's scratch memory stays within what Electron allows",
  { tag: '@slow' },
  async () => {
    const cache = scratch()
    const installed = { ...native, mapsLargeBlocks: false }
    writeNativeRecord(cache, { installed, attempts: [], namedFolder: null, hadDriver: false })
    const { api } = await launch(scratch(), { FOLDWISE_CACHE: cache, TF_ENABLE_ONEDNN_OPTS: '0' })
    const { id } = await api.startRun(
      segmenting(volumeFolder([balls(0, [64, 64, 64])]), {
        model: { widths: [16, 32] },
        segment: { patch: [64] },
        split: { by: 'none' },
        train: { steps: 1, batch: 1 },
        runtime: { kernels: 'plain' },
      }),
    )
    await expect.poll(async () => isActive((await api.readRun({ id })).status), { timeout: 120_000 }).toBe(false)
    expect(await api.readRun({ id })).toMatchObject({ status: 'finished', error: null })
  },
)
