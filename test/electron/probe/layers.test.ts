import { expect, test } from 'vitest'
import { product, range } from '#shared/arrays'
import { END_OF_TURN, MARKS } from '#shared/samples/conversations'
import { packForHred, reachOf } from '../../../electron/datasets/conversations/packing'
import { inputOf } from '../../../electron/service/explain/input'
import { layoutOfText } from '../../../electron/trainer/tasks/suggest/layout'
import { suggesting } from '../../support/conversations'
import { npyFolder, sines } from '../../support/data'
import { briefExperiment } from '../../support/families'
import { testService } from '../../support/service'
import { lacksNative } from '../../support/setting'

const natively = test.skipIf(lacksNative())
const SLOW = { tags: 'slow' }
const titlesOf = ({ axes }) => axes.map(({ title }) => title)

function valuesOf({ npy, shape }) {
  const bytes = Uint8Array.from(Buffer.from(npy, 'base64'))
  return [...new Float32Array(bytes.buffer.slice(-4 * product(shape)))]
}

async function proberOf(experiment) {
  const { api, train } = testService()
  const { id, error } = await train(experiment)
  expect(error).toBeNull()
  return (layer) => api.probeLayer({ id, fold: 0, layer, sample: 1 })
}

natively('a probe says what its axes are, and names the channels and the classes', SLOW, async () => {
  const probe = await proberOf(briefExperiment('eegnet'))
  const { input, output } = await probe('temporal.conv')
  expect(input).toMatchObject({ shape: [2, 32], axes: [{ names: ['1', '2'] }, { title: 'Time' }] })
  expect(titlesOf(output)).toEqual(['Channel', 'Input channel', 'Time'])
  const head = await probe('head')
  expect(head.output.axes[0].names).toHaveLength(head.output.shape[0])
})

natively("a spectrum's sides are frequency and time, not height and width", SLOW, async () => {
  const probe = await proberOf(
    briefExperiment('compact_cnn_2d', {
      data: { path: npyFolder(sines({ samples: 30, length: 128 })) },
      preprocess: { spectrum: 'stft' },
    }),
  )
  const { input, output } = await probe('stem.conv')
  expect(titlesOf(input)).toEqual(['Input channel', 'Frequency band', 'Frame'])
  expect(titlesOf(output)).toEqual(['Channel', 'Frequency band', 'Frame'])
})

natively("an autoencoder's code has a gradient, and its reconstruction the shape of the picture", SLOW, async () => {
  const path = npyFolder({ ...sines({ samples: 30, length: 20 }), shape: [30, 2, 4, 5] })
  const probe = await proberOf(briefExperiment('autoencoder', { data: { path } }))
  const { gradient } = await probe('code')
  expect(titlesOf(gradient)).toEqual(['Input channel', 'Unit'])
  expect(valuesOf(gradient).some((value) => value !== 0)).toBe(true)
  expect((await probe('reconstruction')).output.shape).toEqual([2, 4, 5])
})

natively.each(['hred', 'flat_gru'])('%s gives a row for each token, in the order of reading', SLOW, async (name) => {
  const probe = await proberOf(suggesting({ model: { name }, train: { steps: 2 } }))
  const { output, gradient, turns } = await probe('embedding')
  const { names } = output.axes[0]
  expect(names.filter((token) => token !== MARKS[END_OF_TURN]).join(' ')).toEqual(turns.join(' '))
  const values = valuesOf(output)
  const rowOf = (row) => values.slice(16 * row, 16 * (row + 1))
  const differs = (a, b) => String(rowOf(a)) !== String(rowOf(b))
  expect(names.map((_, row) => differs(0, row))).toEqual(names.map((token) => token !== names[0]))
  expect(valuesOf(gradient).some((value) => value !== 0)).toBe(true)
})

test('the packed rows of a conversation are put back in order', () => {
  const vocabulary = ['?', '/', 'end', 'a', 'b', 'c', 'd', 'e', 'f']
  const turns = [[3], [4, 5, 6], [7, 8]]
  const { inputs } = packForHred([{ turns }], reachOf([turns]))
  const layout = (layer) => layoutOfText(layer, inputs, vocabulary, ['a', 'b c d', 'e f'])
  expect(layout('turn').axes[0].names.join('')).toBe('/a/bcd/ef/')
  expect(
    layout('decoder')
      .rows.map((row) => vocabulary[inputs.target[row]])
      .join(''),
  ).toBe('a/bcd/ef/end')
  expect(layout('start').rows.map((row) => inputs.firstContexts[row])).toEqual(range(4))
})

test('unnamed channels go by the positions that data.pick and data.roles take', () => {
  const roles = [{ name: 'channel 2', role: 'ignored' }]
  const record = { data: { channels: 3, length: 64, conventions: { roles } }, settings: { data: {}, preprocess: {} } }
  expect(inputOf(record).names).toEqual(['1', '3', '4'])
})
