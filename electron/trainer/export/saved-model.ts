import protobuf from 'protobufjs'
import { InputError } from '#shared/errors'
import { INPUT } from '#shared/runs/export'
import { quote } from '#shared/format'
import { encodeSavedModel, SERVING_SIGNATURE } from '../engine/graph/saved-model'
import { byName } from '../engine/learner'
import { openSession } from '../engine/open'
import type { Format } from './format'
import { SERVING_OPS, servingGraph } from './serving-graph'

const FILE = 'saved_model.pb'

/** Only as far as each node's op. A graph that comes in pieces is read as TensorFlow reads it: all of them. */
const OUTLINE = `syntax = "proto3";
  message SavedModel { repeated MetaGraph metaGraphs = 2; }
  message MetaGraph { repeated Graph graphs = 2; }
  message Graph { repeated Node nodes = 1; repeated bytes libraries = 2; }
  message Node { string op = 2; }`

interface Outline {
  metaGraphs: { graphs: { nodes: { op: string }[]; libraries: unknown[] }[] }[]
}

/** A SavedModel is a program, and one from elsewhere could read or write files. */
function refuseForeignOps(bytes: Buffer): void {
  const { metaGraphs } = protobuf.parse(OUTLINE).root.lookupType('SavedModel').decode(bytes) as unknown as Outline
  const ops = metaGraphs
    .flatMap(({ graphs }) => graphs)
    .flatMap(({ nodes, libraries }) => [...nodes.map(({ op }) => op), ...libraries.map(() => 'function')])
  const foreign = ops.find((op) => !SERVING_OPS.has(op))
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
