import { expect, test, vi } from 'vitest'
import { product, range } from '#shared/arrays'
import { npyHeader } from '../../../electron/files/npy'
import DiagnosticsPanel from '../../../renderer/components/diagnostics/DiagnosticsPanel.vue'
import { pixelsOf } from '../../../renderer/components/diagnostics/probe/colours'
import ProbeFigures from '../../../renderer/components/diagnostics/probe/ProbeFigures.vue'
import { reduced, scaleOf, tensorOf } from '../../../renderer/components/diagnostics/probe/values'
import GridCanvas from '../../../renderer/components/diagnostics/probe/GridCanvas.vue'
import { settle, show } from '../../support/mount'
import { service } from '../../support/renderer'

// A chart needs a canvas, which only the real window has.
vi.mock('../../../renderer/components/chart/LineChart.vue', () => ({
  default: {
    inheritAttrs: false,
    setup:
      (_, { slots }) =>
      () =>
        slots.controls?.(),
  },
}))

/** `sizes` are by the titles of the axes. Unless told otherwise, each value is its own index. */
function layerOf(sizes, valueAt = (index) => index) {
  const shape = Object.values(sizes)
  const values = Float32Array.from(range(product(shape)), valueAt)
  const npy = Buffer.concat([npyHeader('<f4', shape), new Uint8Array(values.buffer)]).toString('base64')
  return { shape, axes: Object.keys(sizes).map((title) => ({ title })), npy }
}

const probeOf = (output, input = null) => ({ step: 1200, loss: 1, output, gradient: output, input, plot: null })
const draw = (output, input) =>
  show(ProbeFigures, { props: { probe: probeOf(output, input), layer: 'some', fileStem: 'some' } })
const gridsIn = (view) => view.findAllComponents(GridCanvas).map((canvas) => canvas.props('grid'))

test.each([{ Unit: 5 }, { Channel: 5, Width: 1 }, { 'Input channel': 1, Unit: 5 }])(
  '%o is drawn as bars',
  async (sizes) => {
    const view = await draw(layerOf(sizes, (index) => index - 1))
    const bars = view.find('figure').findAll('rect')
    expect(bars.map((bar) => Number(bar.attributes('height')))).toEqual([0.25, 0, 0.25, 0.5, 0.75])
  },
)

test('signals are channels by time, with labelled axes, and the last channel can be reached', async () => {
  const view = await draw(layerOf({ Channel: 70, Time: 10 }), layerOf({ 'Input channel': 2, Time: 10 }))
  expect(view.findAll('polyline')).toHaveLength(2)
  expect(view.findAll('.down, .across').map((title) => title.text())).toContain('Time')
  await view.find('select').setValue('1')
  const [grid] = gridsIn(view)
  expect(grid).toMatchObject({ rows: 6, columns: 10 })
  expect(grid.at(5, 9)).toBe(699)
})

test('pictures are a tile for each channel', async () => {
  const [first, second] = gridsIn(await draw(layerOf({ Channel: 2, Height: 3, Width: 4 })))
  expect(first).toMatchObject({ rows: 3, columns: 4 })
  expect(second.at(1, 2)).toBe(12 + 4 + 2)
})

test('a volume and its smaller layer are sliced at the same place, along any axis', async () => {
  const input = layerOf({ 'Input channel': 1, Depth: 4, Height: 6, Width: 8 })
  const view = await draw(layerOf({ Channel: 1, Depth: 2, Height: 3, Width: 4 }), input)
  await view.find('[aria-label="Slice along"]').setValue('Width')
  await view.find('[aria-label=Slice]').setValue(7)
  const [ofInput, ofLayer] = gridsIn(view)
  expect(ofInput.at(1, 0)).toBe(48 + 7)
  expect(ofLayer).toMatchObject({ rows: 2, columns: 3 })
  expect(ofLayer.at(1, 2)).toBe(12 + 8 + 3)
})

test('values that are all 0, or not numbers, are said to be', async () => {
  expect((await draw(layerOf({ Channel: 2, Time: 4 }, () => 0))).text()).toContain('Every value is 0')
  expect((await draw(layerOf({ Unit: 3 }, () => NaN))).text()).toContain('3 values are infinite or not a number')
})

test('one outlier leaves the other values visible, and survives a reduction', () => {
  const tensor = tensorOf(layerOf({ Unit: 100 }, (index) => (index === 37 ? -1e6 : 1)))
  const scale = scaleOf(tensor)
  expect(scale).toEqual({ low: -1, high: 1 })
  const grid = reduced({ rows: 1, columns: 100, at: (_, column) => tensor.values[column] }, 2)
  expect([...pixelsOf(grid, scale)]).toEqual([30, 130, 220, 255, 235, 110, 0, 255])
})

test('the address gives the fold, layer, weight and sample, which may be typed as counts are shown', async () => {
  const run = {
    ...{ id: 'r', kind: 'trained', status: 'finished', data: { samples: 2000 } },
    settings: { task: 'classify', train: { batch: 8 } },
    folds: range(2).map((index) => ({ index, status: 'finished', sizes: { train: 8 } })),
  }
  const answers = {
    readLayers: () => ['input', 'head'].map((name) => ({ name, op: 'dense', shape: [2] })),
    readNorms: () => ['a', 'b'].map((weight) => ({ weight, step: 1, norm: 1, gradientNorm: 1 })),
    readHistograms: () => [],
    readCurves: () => ({}),
    probeLayer: () => probeOf(layerOf({ Unit: 2 })),
  }
  const view = await show(DiagnosticsPanel, {
    at: '/?fold=1&layer=head&weight=b&sample=1,234',
    props: { run },
    answers,
  })
  const asked = (call) => service.calls.findLast(({ name }) => name === call)?.input
  await expect.poll(() => asked('probeLayer')).toEqual({ id: 'r', fold: 1, layer: 'head', sample: 1234 })
  expect(asked('readHistograms')).toEqual({ id: 'r', fold: 1, weight: 'b' })
  await settle()
  expect(view.text()).toContain('step 1200')
  await view.find('[aria-label=Probe] input').setValue('2000')
  expect(view.find('[aria-label=Probe] [role=alert]').text()).toBe('Type a whole number from 0 to 1999.')
})
