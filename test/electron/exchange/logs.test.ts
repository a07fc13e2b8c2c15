import { mkdirSync, readdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { firstEvent, readEventFile, scalarEvent } from '#electron/exchange/event-file'
import { InputError } from '#shared/errors'
import { pytorch, tensors } from '../../oracles/exchange.json'
import { csvRows, fileWith } from '../../support/data'
import { testService } from '../../support/service'
import { quick, scalarsOf } from '../../support/runs'
import { DATA, lacksData, scratch } from '../../support/setting'

const EVENTS = 'events.out.tfevents.1.test'
const bytesOf = ({ file }) => Buffer.from(file, 'base64')

function treeWith(files) {
  const root = join(scratch(), 'logs')
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true })
    writeFileSync(join(root, name), content)
  }
  return root
}

test("a tree of logs gives a run each, with the scalars that TensorBoard's reader gives", async () => {
  const { api } = testService()
  const { runs, notes } = await api.importRuns({
    path: treeWith({
      [`keras/train/${EVENTS}`]: bytesOf(tensors),
      [`keras/validation/${EVENTS}`]: bytesOf(tensors),
      [`torch/${EVENTS}`]: bytesOf(pytorch),
      [EVENTS]: firstEvent(1),
    }),
  })
  expect(runs.map(({ name, unit }) => [name, unit])).toEqual([
    ['logs/keras', 'epoch'],
    ['logs/torch', 'step'],
  ])
  expect(notes).toEqual([expect.stringContaining('logs has no scalars')])
  const { epoch_accuracy: accuracy } = tensors.scalars
  expect(await scalarsOf(api, runs[0])).toEqual({
    'train/epoch_accuracy': accuracy,
    'validation/epoch_accuracy': accuracy,
  })
  expect(await scalarsOf(api, runs[1])).toEqual(pytorch.scalars)
  expect(runs[1].warnings).toMatchObject([{ message: expect.stringContaining('weights, note') }])
  expect(await api.readCurves({ id: runs[1].id, series: ['train/loss'], width: 10 })).toMatchObject({
    'train/loss': [{ steps: [0, 1, 2, 3, 4, 5], nonFinite: [6] }],
  })
  expect(await api.compareRuns({ ids: runs.map(({ id }) => id) })).toMatchObject({
    pairs: [],
    verdict: expect.stringContaining('no held-out predictions'),
  })
})

test('an event file that is cut or damaged anywhere gives its earlier scalars and says so, or is refused', () => {
  const records = [0, 1, 2].map((step) => scalarEvent('loss', step, 1, step / 2))
  const whole = Buffer.concat(records)
  const path = join(scratch(), EVENTS)
  const ends = records.map((_, index) => Buffer.concat(records.slice(0, index + 1)).length)
  fc.assert(
    fc.property(fc.integer({ min: 1, max: whole.length - 1 }), fc.nat(255), (at, flip) => {
      writeFileSync(
        path,
        flip === 0 || flip > 200
          ? whole.subarray(0, at)
          : whole.map((byte, index) => (index === at ? byte ^ flip : byte)),
      )
      const values = []
      const read = () => readEventFile(path, { scalar: (...point) => values.push(point[3]) })
      if (flip > 0 && flip <= 200 && at < 12) return void expect(read).toThrow(InputError)
      expect(read() === undefined).toBe((flip === 0 || flip > 200) && ends.includes(at))
      expect(values).toEqual([0, 0.5, 1].slice(0, ends.filter((end) => end <= at).length))
    }),
    { numRuns: 300 },
  )
})

test.each([
  [
    'Keras',
    'epoch,acc,val_loss\n0,0.5,NA\n1,0.75,nan\n',
    'epoch',
    {
      acc: [
        [0, 0.5],
        [1, 0.75],
      ],
      val_loss: [[1, 'NaN']],
    },
  ],
  [
    'Lightning',
    'epoch,step,train_loss,val_loss\n0,49,1.5,\n0,49,,2\n',
    'step',
    {
      epoch: [
        [49, 0],
        [49, 0],
      ],
      train_loss: [[49, 1.5]],
      val_loss: [[49, 2]],
    },
  ],
  [
    'pandas',
    ',loss,phase\n3,2.5,warm\n4,-inf,main\n',
    'epoch',
    {
      loss: [
        [3, 2.5],
        [4, '-Infinity'],
      ],
    },
  ],
  [
    'a row for each phase',
    'epoch,phase,loss\n0,train,2\n0,val,3\n1,train,1\n',
    'epoch',
    {
      'train/loss': [
        [0, 2],
        [1, 1],
      ],
      'val/loss': [[0, 3]],
    },
  ],
  [
    'a row for each metric',
    'step,metric,value\n0,loss,2\n1,loss,1\n1,acc,0.5\n',
    'step',
    {
      loss: [
        [0, 2],
        [1, 1],
      ],
      acc: [[1, 0.5]],
    },
  ],
  [
    'a spreadsheet',
    '\uFEFFMy run\r\nEpoch;Loss;Accuracy\r\n1;0,5;0,25\r\n;;\r\n',
    'epoch',
    { Loss: [[1, 0.5]], Accuracy: [[1, 0.25]] },
  ],
  [
    'a restart',
    'epoch,loss\n0,3\n1,2\nepoch,loss\n0,4\n',
    'epoch',
    {
      loss: [
        [0, 3],
        [1, 2],
        [0, 4],
      ],
    },
  ],
  ["TensorBoard's download", 'Wall time,Step,Value\n1700000000.5,10,0.5\n', 'step', { mine: [[10, 0.5]] }],
])('a CSV log from %s is read', async (_, text, unit, scalars) => {
  const { api } = testService()
  const [run] = (await api.importRuns({ path: fileWith('mine.csv', text) })).runs
  expect(run.unit).toEqual(unit)
  expect(await scalarsOf(api, run)).toEqual(scalars)
})

test.each([
  ['log.csv', 'epoch,loss\n0,1\n1,oops\n', 'line 3, column "loss": "oops" is not a number'],
  ['log.csv', 'epoch,loss\n0,oops\n1,1\n', 'line 2, column "loss": "oops" is not a number'],
  ['log.csv', 'epoch,loss\n0.5,1\n', 'line 2, column "loss": "loss" is at step 0.5'],
  ['log.csv', 'label,t0,t1\n0,1,2\n', 'line 1: this is neither a log nor predictions'],
  [EVENTS, 'plain text, which is no event', 'not a TensorBoard event file'],
])('%s with %j is refused', async (name, text, message) => {
  await expect(testService().api.importRuns({ path: fileWith(name, text) })).rejects.toThrow(message)
})

test('a run is written as event files with every point, and never over other files', async () => {
  const { api, train } = testService()
  const run = await train(quick())
  const { path } = await api.writeEvents({ id: run.id, path: join(scratch(), 'new', 'events') })
  expect(readdirSync(path)).toEqual(['fold-0', 'fold-1'])
  const scalars = await scalarsOf(api, (await api.importRuns({ path })).runs[1])
  const own = csvRows(await api.readCurvesCsv({ ids: [run.id], series: ['step/loss'] })).filter(
    ({ fold }) => fold === '1',
  )
  expect(scalars['step/loss']).toEqual(own.map(({ step, value }) => [Number(step), Math.fround(value)]))
  expect(scalars['held-out/accuracy']).toEqual([[own.length, Math.fround(run.folds[1].metrics.accuracy)]])
  await expect(api.writeEvents({ id: run.id, path })).rejects.toThrow('is there already')
})

test.skipIf(lacksData())('real logs are read, and one with only a graph says so', async () => {
  const { api } = testService()
  const seriesOf = async (path) => (await api.importRuns({ path: join(DATA, 'logs', path) })).runs[0].series
  expect(await seriesOf('tensorboardx')).toMatchObject([
    { name: 'live/finish_step', points: 717 },
    { name: 'loss/value_loss', points: 56_073, standsFor: null },
  ])
  expect((await seriesOf('csvlogger/fer2013_emotion_training.log')).map(({ standsFor }) => standsFor)).toEqual([
    'train/accuracy',
    'train/loss',
    'validation/accuracy',
    'validation/loss',
  ])
  await expect(seriesOf('keras')).rejects.toThrow('has no scalars, only other summaries (keras)')
})
