import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { childLauncher } from '#electron/process/child-launcher'
import { hostWith } from '#electron/service/host'
import { openService } from '#electron/service/service'
import { clientFor } from '#shared/api/transport'
import { formatCount, formatSpread } from '#shared/format'
import { SERIES } from '#shared/runs/curves'
import { commandLine } from '../support/cli'
import { csvRows, fileWith } from '../support/data'
import { runPython } from '../support/python'
import { quick, scalarsOf } from '../support/runs'
import { BUILT, DATA, ROOT, scratch } from '../support/setting'
import { report } from '../support/targets'

const readByTensorboard = (folder) => JSON.parse(runPython('readers', 'test/oracles/tensorboard_scalars.py', [folder]))

function reportSame(what, ours, theirs) {
  const isSame = isDeepStrictEqual(ours, theirs)
  const count = Object.values(theirs).flat().length
  report(
    what,
    `${formatCount(count)} scalars under ${Object.keys(theirs).length} tags, ${isSame ? 'all the same' : 'which DIFFER'}`,
    'the same',
    isSame,
  )
}

export async function tensorboard() {
  const cli = commandLine()
  const service = openService(hostWith(childLauncher(BUILT), { ...process.env, FOLDWISE_HOME: cli.home }))
  const api = clientFor(service.call)
  const fresh = join(scratch(), 'keras')
  runPython('readers', 'test/interop/write_keras_logs.py', [fresh])
  const samples = ['tensorboardx', 'keras'].map((name) => [`the sample logs/${name}`, join(DATA, 'logs', name)])
  for (const [what, path] of [['logs that Keras has just written', fresh], ...samples]) {
    if (!existsSync(path)) throw new Error(`${path} is missing. docs/measurements.md says what goes there.`)
    const ours = await api.importRuns({ path }).then(
      ({ runs }) => scalarsOf(api, runs[0]),
      (error) => (error.message.includes('has no scalars') ? {} : Promise.reject(error)),
    )
    reportSame(`import and TensorBoard on ${what}`, ours, readByTensorboard(path))
  }

  const run = await cli.train(quick())
  const ours = {}
  for (const { fold, series, step, value } of csvRows(await api.readCurvesCsv({ ids: [run.id], series: SERIES }))) {
    ;(ours[`fold-${fold}/${series}`] ??= []).push([Number(step), Math.fround(value)])
  }
  for (const { index, steps, metrics } of run.folds) {
    for (const [name, value] of Object.entries(metrics)) {
      ours[`fold-${index}/held-out/${name}`] = [[steps, Math.fround(value)]]
    }
  }
  reportSame(
    'TensorBoard on what Foldwise writes',
    ours,
    readByTensorboard((await cli.json('tensorboard', run.id, '--out', scratch())).path),
  )
  await service.close()
}

/** The steps of docs/how-to/exchange.md. */
export async function scikitLearn() {
  const cli = commandLine()
  const { id } = await cli.json('train', join(ROOT, 'examples', 'from-csv.yaml'))
  const predictions = join(scratch(), 'forest.csv')
  runPython('readers', 'examples/forest.py', [
    fileWith('splits.csv', (await cli.run(['splits', id])).stdout),
    predictions,
  ])
  const [forest] = await cli.json('import', predictions, '--like', id)
  const { pairs, verdict } = await cli.json('compare', id, forest.id)
  report(
    "scikit-learn's forest on our folds",
    `${formatSpread(forest.summary.accuracy)}. ${verdict}`,
    'paired on 6 folds',
    pairs[0]?.count === 6,
  )
}
