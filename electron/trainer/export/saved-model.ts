import { InputError } from '#shared/errors'
import { quote } from '#shared/format'
import { INPUT } from '#shared/runs/export'
import { encodeSavedModel, opsInSavedModel, SERVING_SIGNATURE } from '../engine/graph/saved-model'
import { byName } from '../engine/learner'
import { openSession } from '../engine/open'
import type { Format } from './format'
import { SERVING_OPS, servingGraph } from './serving-graph'

const FILE = 'saved_model.pb'

/** A SavedModel is a program, and one from elsewhere could read or write files. */
function refuseForeignOps(bytes: Buffer): void {
  const foreign = opsInSavedModel(bytes).find((op) => !SERVING_OPS.has(op))
  if (foreign !== undefined) {
    throw new InputError(`${FILE} has the op ${quote(foreign)}, which Foldwise never exports, so it is not run.`)
  }
}

export const savedModel: Format = {
  encode(frozen) {
    const { nodes, signature } = servingGraph(frozen, 'savedmodel')
    return { [FILE]: encodeSavedModel(nodes, signature) }
  },

  load(read, native) {
    const bytes = read(FILE)
    refuseForeignOps(bytes)
    const session = openSession(native, bytes)
    if (!session) {
      throw new InputError(
        'A SavedModel cannot be checked or run without native TensorFlow. Use onnx or tfjs, or see "doctor".',
      )
    }
    return Promise.resolve({
      runtime: 'TensorFlow',
      run: (inputs, outputs) =>
        Promise.resolve(
          byName(
            outputs,
            session.run(
              Object.entries(inputs).map(([ref, own]) => ({ ref, ...own })),
              outputs,
            ),
          ),
        ),
    })
  },

  snippets: {
    python: {
      install: 'pip install tensorflow',
      imports: 'import tensorflow as tf',
      load: `def load(folder):
    model = tf.saved_model.load(folder)

    def run(inputs, outputs):
        found = model.signatures["${SERVING_SIGNATURE}"](**{name: tf.constant(values) for name, values in inputs.items()})
        return [found[name].numpy() for name in outputs]

    return run`,
      body: (output) => `model = tf.saved_model.load(".")
${output} = model.signatures["${SERVING_SIGNATURE}"](${INPUT}=tf.constant(signal))["${output}"].numpy()`,
    },
    javascript: {
      install: 'npm install @tensorflow/tfjs-node',
      imports: "import tf from '@tensorflow/tfjs-node'",
      load: `async function load(folder) {
  const model = await tf.node.loadSavedModel(folder)
  return async (inputs, outputs) => {
    const found = model.predict(tensors(inputs, ({ values, shape }) => tf.tensor(values, shape)))
    return outputs.map((name) => found[name].dataSync())
  }
}`,
      body: (output) => `const model = await tf.node.loadSavedModel('.')
const ${output} = model.predict({ ${INPUT}: tf.tensor(signal) }).${output}.arraySync()`,
    },
  },
}
