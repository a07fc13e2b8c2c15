import { describe, expect, test } from 'vitest'
import { trace } from '#electron/trainer/engine/ir'
import { concat, input } from '#electron/trainer/engine/ops'
import { formats } from '#electron/trainer/export/formats'
import { referenceKernels } from '#electron/trainer/kernels/reference/index'
import { floorsOf } from '#electron/trainer/transforms/transform'
import { compiledKernels } from '../../../support/kernels'
import { featuresOf, gapInFloors, TRANSFORMS, walks } from '../../../support/methods'
import { lacksNative, native } from '../../../support/setting'

const [, kernels = referenceKernels] = compiledKernels().at(-1) ?? []

/** Too short for a kernel; of an odd length; and long enough for a spectrum in pieces. */
const SHAPES = [
  { channels: 1, length: 2, format: 'tfjs' },
  { channels: 3, length: 37, format: 'onnx' },
  { channels: 2, length: 1100, format: 'savedmodel' },
]

describe.skipIf(lacksNative()).each(Object.entries(TRANSFORMS))('the graph of %s', (_, transform) => {
  test.each(SHAPES)('gives its features of $channels x $length as $format', async ({ channels, length, format }) => {
    const series = walks(5, channels, length)
    const bench = { kernels, channels, length, rate: 100 }
    const blocks = transform.blocks(transform.fit(series, bench, ['test'], 2000), bench)
    const signal = input('signal', [channels, length])
    const files = formats[format].encode(trace({ features: concat(blocks.map((block) => block.graph(signal))) }))
    const { run } = await formats[format].load((file) => Buffer.from(files[file]), native)
    const { features } = await run({ signal: { values: series.values, shape: [5, channels, length] } }, ['features'])
    expect(gapInFloors(features, featuresOf(blocks, series), floorsOf(blocks))).toBeLessThan(0.5)
  })
})
