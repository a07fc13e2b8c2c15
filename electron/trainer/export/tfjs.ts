// A TF.js graph model: TensorFlow's graph in protocol buffers' JSON form, with its constants in a file beside it.
import type { io } from '@tensorflow/tfjs'
import { mapValues } from '#shared/arrays'
import { INPUT } from '#shared/runs/export'
import { bytesOf } from '../../files/disk'
import { scoped, valuesOf } from '../engine/eager/rules'
import { FLOAT, type Attribute, type GraphNode } from '../engine/graph/builder'
import { GRAPH_PRODUCER } from '../engine/graph/saved-model'
import type { Shape } from '../engine/ir'
import { byName } from '../engine/learner'
import { openTfjs } from '../engine/open'
import type { Format } from './format'
import { servingGraph } from './serving-graph'

const MODEL = 'model.json'
const WEIGHTS = 'weights.bin'

const UNDILATED = { dilations: { ints: [1, 1, 1, 1] } }
/** TensorFlow fills these in by itself, and TF.js does not. */
const DEFAULTS: Partial<Record<string, Record<string, Attribute>>> = {
  Conv2D: UNDILATED,
  DepthwiseConv2dNative: UNDILATED,
  Conv3D: { dilations: { ints: [1, 1, 1, 1, 1] }, data_format: 'NDHWC' },
}

const shapeJson = (shape: Shape): object => ({ dim: shape.map((size) => ({ size: String(size) })) })

function attributeJson(value: Attribute): object {
  if (typeof value === 'string') return { s: Buffer.from(value).toString('base64') }
  if (typeof value === 'boolean') return { b: value }
  if ('int' in value) return { i: String(value.int) }
  if ('ints' in value) return { list: { i: value.ints.map(String) } }
  if ('float' in value) return { f: value.float }
  if ('type' in value) return { type: value.type === FLOAT.type ? 'DT_FLOAT' : 'DT_INT32' }
  if ('shape' in value) return { shape: shapeJson(value.shape) }
  return {
    tensor: {
      dtype: value.tensor instanceof Float32Array ? 'DT_FLOAT' : 'DT_INT32',
      tensorShape: shapeJson(value.dimensions),
    },
  }
}

const nodeJson = ({ name, op, inputs, attributes }: GraphNode): object => ({
  name,
  op,
  ...(inputs.length > 0 && { input: inputs }),
  attr: mapValues({ ...DEFAULTS[op], ...attributes }, attributeJson),
})

export const tfjs: Format = {
  encode(frozen) {
    const { nodes, signature } = servingGraph(frozen, 'tfjs')
    const constants = nodes.flatMap(({ name, attributes: { value } }) =>
      typeof value === 'object' && 'tensor' in value ? { name, ...value } : [],
    )
    const weights = constants.map(({ name, tensor, dimensions }) => ({
      name,
      shape: dimensions,
      dtype: tensor instanceof Float32Array ? 'float32' : 'int32',
    }))
    const model = {
      format: 'graph-model',
      generatedBy: 'Foldwise',
      signature: mapValues(signature, (tensors) =>
        mapValues(tensors, (shape, name) => ({ name: `${name}:0`, dtype: 'DT_FLOAT', tensorShape: shapeJson(shape) })),
      ),
      modelTopology: { node: nodes.map(nodeJson), versions: { producer: GRAPH_PRODUCER } },
      weightsManifest: [{ paths: [WEIGHTS], weights }],
    }
    return {
      [MODEL]: Buffer.from(JSON.stringify(model)),
      [WEIGHTS]: Buffer.concat(constants.map(({ tensor }) => bytesOf(tensor))),
    }
  },

  async load(read, native) {
    const tf = await openTfjs(native)
    const model = tf.loadGraphModelSync([
      JSON.parse(read(MODEL).toString()) as io.ModelJSON,
      new Uint8Array(read(WEIGHTS)).buffer,
    ])
    return {
      runtime: `TF.js ${tf.version_core}`,
      run: (inputs, outputs) =>
        Promise.resolve(
          scoped(tf, () =>
            byName(
              outputs,
              [
                model.execute(
                  mapValues(inputs, ({ values, shape }) => tf.tensor(values, shape)),
                  [...outputs],
                ),
              ]
                .flat()
                .map(valuesOf),
            ),
          ),
        ),
    }
  },

  snippets: {
    python: {
      install: 'pip install tensorflow',
      imports: 'import tensorflow as tf\nfrom google.protobuf.json_format import ParseDict',
      load: `def load(folder):
    saved = json.load(open(f"{folder}/${MODEL}"))
    graph = ParseDict(saved["modelTopology"], tf.compat.v1.GraphDef())
    nodes = {node.name: node for node in graph.node}
    with open(f"{folder}/${WEIGHTS}", "rb") as weights:
        for entry in saved["weightsManifest"][0]["weights"]:
            nodes[entry["name"]].attr["value"].tensor.tensor_content = weights.read(4 * int(np.prod(entry["shape"])))
    model = tf.function(lambda inputs, outputs: tf.import_graph_def(graph, inputs, [f"{name}:0" for name in outputs]))
    return lambda inputs, outputs: [found.numpy() for found in model(inputs, outputs)]`,
      body: (output) =>
        `\n${tfjs.snippets.python.load}\n\n\n(${output},) = load(".")({"${INPUT}": signal}, ["${output}"])`,
    },
    javascript: {
      install: 'npm install @tensorflow/tfjs',
      imports: "import tf from '@tensorflow/tfjs'",
      load: `async function load(folder) {
  const [json, weights] = ['${MODEL}', '${WEIGHTS}'].map((name) => readFileSync(folder + '/' + name))
  const model = tf.loadGraphModelSync([JSON.parse(json), new Uint8Array(weights).buffer])
  return async (inputs, outputs) =>
    model.execute(tensors(inputs, ({ values, shape }) => tf.tensor(values, shape)), outputs).map((found) => found.dataSync())
}`,
      body: (output) => `// In a browser: await tf.loadGraphModel('${MODEL}')
const model = tf.loadGraphModelSync([JSON.parse(readFileSync('${MODEL}', 'utf8')), new Uint8Array(readFileSync('${WEIGHTS}')).buffer])
const ${output} = model.execute(tf.tensor(signal), '${output}').arraySync()`,
    },
  },
}
