// Every model in every format, run by the snippets of its own model card in runtimes that know nothing of Foldwise.
import { execFileSync } from 'node:child_process'
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { Signals } from '#electron/datasets/cache'
import { meanAndVariance } from '#electron/datasets/dsp/statistics'
import { trainerEnvironment } from '#electron/runtime/native'
import { product, range } from '#shared/arrays'
import { PLANE_MODELS } from '#shared/experiment/catalogue'
import { axesOf } from '#shared/samples/dataset'
import { EXPORT_FORMATS } from '#shared/runs/export'
import { commandLine } from '../support/cli'
import { csvRows, fileWith } from '../support/data'
import { briefExperiment, everyModel } from '../support/families'
import { runPython } from '../support/python'
import { largestGap, probabilitiesIn } from '../support/runs'
import { native, ROOT, scratch } from '../support/setting'
import { report } from '../support/targets'
import { balls, readBack, volumeFolder } from '../support/volumes'

const RUNTIMES = {
  onnx: ["Python's onnxruntime, after ONNX's checker", 'onnxruntime-web'],
  savedmodel: ["Python's TensorFlow", 'tfjs-node, on our build of its binding'],
  tfjs: ["Python's TensorFlow", 'TF.js with no native binding'],
}

export const NODE_ENVIRONMENT = {
  ...trainerEnvironment(process.env, native, { threads: 2, card: null }),
  NODE_PATH: join(ROOT, 'node_modules'),
}

/** A folder whose node_modules has what the JavaScript snippets import. */
export function javascriptProject() {
  const project = scratch()
  const ours = join(ROOT, 'node_modules')
  const node = join(project, 'node_modules', '@tensorflow', 'tfjs-node')
  // The same code as tfjs-node, whose own installer would download TensorFlow.
  cpSync(join(ours, '@tensorflow', 'tfjs-node-gpu'), node, { recursive: true })
  mkdirSync(join(node, 'lib', 'napi-v8'), { recursive: true })
  symlinkSync(native.binding, join(node, 'lib', 'napi-v8', 'tfjs_binding.node'))
  for (const name of ['@tensorflow/tfjs', 'onnxruntime-web']) {
    symlinkSync(join(ours, name), join(project, 'node_modules', name))
  }
  return project
}

function runJavascript(folder, inputs) {
  const [, snippet] = /```js\n(.*?)```/s.exec(readFileSync(join(folder, 'README.md'), 'utf8'))
  const { output } = JSON.parse(readFileSync(join(folder, 'manifest.json'), 'utf8'))
  writeFileSync(join(folder, 'run.mjs'), `${snippet}\nconsole.log(JSON.stringify(${output.name}.flat(4)))`)
  const examples = readFileSync(join(folder, 'examples.json'), 'utf8')
  return [...[1, 7].map((size) => JSON.stringify({ signal: inputs.slice(0, size) })), examples].map((text) => {
    writeFileSync(join(folder, 'examples.json'), text)
    const printed = execFileSync(process.execPath, ['run.mjs'], {
      cwd: folder,
      env: NODE_ENVIRONMENT,
      encoding: 'utf8',
      stdio: 'pipe',
    })
    return JSON.parse(printed.trim().split('\n').at(-1))
  })
}

const nest = (values, [count, ...rest]) =>
  rest.length === 0
    ? [...values]
    : range(count).map((at) => nest(values.slice(at * product(rest), (at + 1) * product(rest)), rest))

async function sevenSamples(cli, id, { data: { path } }) {
  const signals = new Signals(join(path, 'signals.npy'))
  const rows = csvRows((await cli.run(['predict', id, path])).stdout)
  return {
    inputs: range(7).map((sample) => nest(signals.read(sample), axesOf(signals))),
    answers: rows.map((row) => probabilitiesIn([row])),
  }
}

/** Volumes of one patch each, so that the app's answer is that of one call. A 2D model's patch is one plane. */
async function sevenPatches(cli, id, { model }) {
  const [size, patch] =
    model.name in PLANE_MODELS
      ? [
          [1, 8, 8],
          [8, 8],
        ]
      : [
          [8, 8, 8],
          [8, 8, 8],
        ]
  const cases = range(7).map((seed) => balls(seed, size))
  const { path } = await cli.json('predict', id, volumeFolder(cases), '--probabilities', '--out', scratch())
  const answers = []
  for (const index of range(7)) answers.push((await readBack(join(path, `case${index}_predictions.nii`))).values)
  const zScored = ({ image }) => {
    const { mean, variance } = meanAndVariance(image)
    return image.map((value) => (value - mean) / Math.sqrt(variance))
  }
  return { inputs: cases.map((own) => nest(zScored(own), [1, ...patch])), answers }
}

const experiments = () => [
  ...everyModel().map((name) => [name, briefExperiment(name)]),
  ['adapt', briefExperiment('fcn', { task: 'adapt' })],
  ['spectra', briefExperiment('fcn', { model: { name: 'light' }, preprocess: { filter: 'iir', bands: [2, 30] } })],
]

export async function checkExports() {
  const cli = commandLine()
  const project = javascriptProject()
  const made = []
  for (const [name, experiment] of experiments().filter(([own]) => own.match(process.env.FOLDWISE_MODELS ?? ''))) {
    const { id } = await cli.train(experiment)
    const { inputs, answers } = await (experiment.task === 'segment' ? sevenPatches : sevenSamples)(cli, id, experiment)
    for (const format of Object.keys(EXPORT_FORMATS)) {
      const { path } = await cli.json('export', id, '--format', format, '--out', join(project, `${name}-${format}`))
      const read = (file) => JSON.parse(readFileSync(join(path, file), 'utf8'))
      const examples = read('examples.json')[read('manifest.json').output.name].flat(4)
      made.push({
        name,
        format,
        path,
        inputs,
        expected: [...[1, 7].map((size) => answers.slice(0, size).flat()), examples],
      })
    }
  }

  const list = made.map(({ path, inputs }) => [path, fileWith('inputs.json', JSON.stringify(inputs))])
  const inPython = JSON.parse(
    runPython('readers', 'test/interop/run_export.py', [fileWith('list.json', JSON.stringify(list))]),
  )
  const languages = [({ path }) => inPython[path], ({ path, inputs }) => runJavascript(path, inputs)]
  for (const [format, title] of Object.entries(EXPORT_FORMATS)) {
    languages.forEach((run, language) => {
      const own = made.filter((one) => one.format === format)
      const gaps = own.map((one) => largestGap(run(one).flat(), one.expected.flat()))
      const worst = Math.max(...gaps)
      report(
        `${title} in ${RUNTIMES[format][language]}, ${own.length} models, batches of 1 and 7`,
        `${worst.toExponential(1)} at most (${own[gaps.indexOf(worst)]?.name})`,
        '1e-4',
        worst <= 1e-4,
      )
    })
  }
}
