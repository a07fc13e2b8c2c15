import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { readNativeRecord } from '#electron/runtime/native'
import { fakePrograms, testService, TWO_CARDS } from '../../support/service'
import { quick } from '../../support/runs'
import { lacksNative, native, scratch } from '../../support/setting'

describe.skipIf(lacksNative() || process.platform !== 'linux')('switching TensorFlow', { tags: 'slow' }, () => {
  test('takes a build that works, and keeps it when the next ones do not', { timeout: 300_000 }, async () => {
    const cache = scratch()
    const cpuAsCuda = `mkdir -p "$4" && ln -s "${native.folder}/lib" "${native.folder}/include" "$4"`
    const PATH = `${fakePrograms({ ...TWO_CARDS, micromamba: cpuAsCuda })}:${process.env.PATH}`
    const { api, train } = testService({ env: { FOLDWISE_CACHE: cache, PATH, CUDA_VISIBLE_DEVICES: undefined } })
    expect((await api.readSystem({})).tensorflow.backend).toBe('javascript')
    await api.switchRuntime({ to: 'folder', folder: native.folder })
    const record = readNativeRecord(cache)

    const broken = scratch()
    symlinkSync(join(native.folder, 'include'), join(broken, 'include'))
    mkdirSync(join(broken, 'lib'))
    writeFileSync(join(broken, 'lib', 'libtensorflow.so'), 'cut short')
    await expect(api.switchRuntime({ to: 'folder', folder: broken })).rejects.toThrow('TensorFlow stays as it was')
    await expect(api.switchRuntime({ to: 'gpu' })).rejects.toThrow(
      /stays as it was.*CUDA build: it does not see the card/s,
    )
    expect(readNativeRecord(cache)).toEqual(record)
    expect(existsSync(record.installed.binding)).toEqual(true)
    expect((await train(quick())).runtime).toMatchObject({ backend: 'tensorflow', version: native.version })
  })

  test('is refused without a card, and while a run is going', async () => {
    const { api } = testService({ env: { FOLDWISE_CACHE: scratch() } })
    await expect(api.switchRuntime({ to: 'gpu' })).rejects.toThrow('needs an NVIDIA card')
    const { id } = await api.startRun(quick(undefined, { train: { epochs: 100_000 } }))
    await expect(api.switchRuntime({ to: 'folder', folder: native.folder })).rejects.toThrow(`Run ${id} is`)
  })
})
