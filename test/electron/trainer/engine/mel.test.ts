import { expect, test } from 'vitest'
import { Pipeline } from '#electron/datasets/signals/pipeline'
import { trace } from '#electron/trainer/engine/ir'
import { input } from '#electron/trainer/engine/ops'
import { formats } from '#electron/trainer/export/formats'
import { preprocessor } from '#electron/trainer/export/preprocessing'
import { usualMel } from '#shared/experiment/mel'
import { lacksNative, native } from '../../../support/setting'
import { glide } from '../../../support/sounds'

test.skipIf(lacksNative()).each(Object.keys(formats))(
  'the mel spectrum in %s is exact beside a pure tone, and in silence',
  async (name) => {
    const length = 4000
    const tone = glide([447, 447], { rate: 16_000, seconds: 0.2, noise: 0 })
    const signal = new Float32Array(2 * length)
    signal.set(tone)
    const steps = [{ kind: 'z-score' }, { kind: 'mel', isImage: false, ...usualMel(16_000, {}) }]
    const expected = new Pipeline({ shape: { channels: 2, length }, steps }).batch(1, () => signal.slice())
    const files = formats[name].encode(trace({ bands: preprocessor()(input('signal', [2, length]), steps) }))
    const { run } = await formats[name].load((file) => Buffer.from(files[file]), native)
    const { bands } = await run({ signal: { values: signal, shape: [1, 2, length] } }, ['bands'])
    expect(bands).toHaveLength(expected.length)
    expect(Math.max(...bands.map((value, at) => Math.abs(value - expected[at])))).toBeLessThan(5e-5)
  },
)
