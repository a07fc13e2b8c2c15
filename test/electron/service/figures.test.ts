// Figures that are shown mean what their titles say, and none is cut without a word.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { range, sum } from '#shared/arrays'
import { commandLine } from '../../support/cli'
import { csvRows, fileWith, npyFolder, sines } from '../../support/data'
import { predictionsFile, quick } from '../../support/runs'
import { testService } from '../../support/service'
import { ROOT } from '../../support/setting'

/** scikit-learn's log_loss([0, 1, 2] * 40, [[1.0, 0.0, 0.0]] * 120). */
const ALWAYS_SURE_OF_ONE_CLASS = 24.02910225941143

test(
  "a probability of 0 costs what it does in scikit-learn, in imports and in Foldwise's own runs",
  { tags: ['slow'] },
  async () => {
    const { api, train } = testService()
    const like = await train(quick())
    const path = await predictionsFile(api, like.id, 'p_0,p_1,p_2', () => [1, 0, 0])
    const [{ id, pooled }] = (await api.importRuns({ path, like: like.id })).runs
    expect(pooled.metrics.loss).toBeCloseTo(ALWAYS_SURE_OF_ONE_CLASS, 9)
    expect((await api.analyseRun({ id })).pooled.metrics.loss).toBeCloseTo(ALWAYS_SURE_OF_ONE_CLASS, 9)

    // The test set is so large, and so wrongly labelled, that the model is beyond all doubt and wrong.
    const data = sines()
    const test = npyFolder({
      ...data,
      signals: data.signals.map((value) => 1e4 * value),
      labels: data.labels.toReversed(),
    })
    const own = await train(
      quick(undefined, {
        data: { path: npyFolder(), test },
        model: { name: 'fcn' },
        preprocess: { normalize: 'none' },
      }),
    )
    const csv = fileWith('own.csv', await api.readPredictions({ id: own.id }))
    const [twin] = (await api.importRuns({ path: csv, like: own.id })).runs
    expect(own.summary.loss.mean).toBeGreaterThan(20)
    expect(own.summary.loss.mean).toBeCloseTo(twin.summary.loss.mean, 4)
  },
)

test.each([
  ['a fixed test set', () => ({ data: { path: npyFolder(), test: npyFolder(sines({ samples: 30, seed: 1 })) } }), 10],
  ['repeats', () => ({ split: { folds: 2, repeats: 2 } }), 40],
])('with %s, counts are of samples, not of all the predictions', async (_, settings, each) => {
  const cli = commandLine()
  const run = await cli.train(quick(undefined, settings()))
  for (const { perClass, confusion, timesScored } of [run.pooled, (await cli.json('results', run.id)).pooled]) {
    expect(perClass.map(({ support }) => support)).toEqual([each, each, each])
    expect(confusion.map(sum)).toEqual([each, each, each])
    expect(timesScored).toBe(2)
  }
  expect((await cli.run(['results', run.id])).stdout).toMatch(new RegExp(`Samples[^]*\n0 +${each} [^]*by 2 models`))
})

test('where samples were scored unevenly often, counts are called predictions', async () => {
  const cli = commandLine()
  const { id, pooled } = await cli.train(quick(undefined, { split: { folds: 1, repeats: 2 } }))
  expect(pooled.timesScored).toBeNull()
  expect((await cli.run(['show', id])).stdout).toMatch(/Class +Predictions/)
})

test('a report has every group, and results says how many it leaves out', { tags: ['slow'] }, async () => {
  const cli = commandLine()
  const path = npyFolder(sines({ samples: 3 * 1010, groups: 1010 }))
  const { id } = await cli.train(quick(path, { train: { steps: 2, select: 'last' } }))
  expect(csvRows((await cli.run(['report', id, '--table', 'groups'])).stdout)).toHaveLength(1010)
  expect((await cli.run(['results', id])).stdout).toContain('10 more groups are in')
})

test('a report draws the curves of logs that count in steps, beside any other run', async () => {
  const { api, train } = testService()
  const logOf = async (unit) =>
    (await api.importRuns({ path: fileWith('log.csv', `${unit},loss\n1,2\n2,1\n`) })).runs[0]
  const own = await train(quick())
  const inSteps = await logOf('step')
  const inEpochs = await logOf('epoch')
  async function linesOf(...runs) {
    const html = await api.writeReport({ ids: runs.map(({ id }) => id) })
    const figures = html.match(/<figure><svg[^>]*><title>Training loss.*?<\/figure>/gs)
    // Each run's line lies in a band, and the legend has none of those.
    return figures.map((figure) => [/>(Epoch|Step)</.exec(figure)[1], figure.match(/<polygon/g).length])
  }
  expect(await linesOf(own, inSteps)).toEqual([['Step', 2]])
  expect(await linesOf(own, inSteps, inEpochs)).toEqual([
    ['Epoch', 2],
    ['Step', 2],
  ])
})

test('no command passes on the escape codes of a label, a name or an argument', { tags: ['slow'] }, async () => {
  const CODES = '\u001b]0;title\u0007\u009b2J\u202e'
  const text = readFileSync(join(ROOT, 'examples', 'synthetic-pulses.csv'), 'utf8').replaceAll('single', `one${CODES}`)
  const data = { path: fileWith('pulses.csv', text), label: 'rhythm', group: 'volunteer', ignore: ['age'] }
  const cli = commandLine()
  const { id, classes } = await cli.train(quick(undefined, { data, name: `name${CODES}` }))
  expect(classes).toContain(`one${CODES}`)
  const commands = [['list'], ['show', id, '--json'], ['results', id], ['predictions', id], ['curves', id, 'step/loss']]
  for (const args of [...commands, ['predict', id, data.path], [`no${CODES}`]]) {
    const { stdout, stderr } = await cli.run(args)
    expect(stdout + stderr, args[0]).toMatch(/\uFFFD|\\u009b/)
    expect(
      range(CODES.length).filter((at) => /[^ -~]/.test(CODES[at]) && (stdout + stderr).includes(CODES[at])),
      args[0],
    ).toEqual([])
  }
})
