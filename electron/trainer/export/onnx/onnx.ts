import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { mapValues } from '#shared/arrays'
import { lookUp } from '#shared/errors'
import { INPUT } from '#shared/runs/export'
import type { Node } from '../../engine/ir'
import { byName } from '../../engine/learner'
import type { Format } from '../format'
import { OnnxGraph } from './graph'
import { lowerToOnnx } from './rules'
import type { Value } from './values'

const FILE = 'model.onnx'
/** The build puts ONNX Runtime's WebAssembly here, which runs on every platform and needs no install script. */
const RUNTIME_FOLDER = join(import.meta.dirname, 'onnxruntime')

export const onnx: Format = {
  encode(trace) {
    const graph = new OnnxGraph()
    const lowered = new Map<Node, Value>()
    for (const node of trace.nodes) {
      lowered.set(
        node,
        lowerToOnnx(
          graph,
          node.inputs.map((input) => lookUp(lowered, input)),
          node,
        ),
      )
    }
    for (const [name, node] of Object.entries(trace.outputs)) {
      graph.node('Identity', [lookUp(lowered, node).own()], {}, name)
    }
    const inputs = Object.fromEntries(trace.inputs.map(({ shape, attributes }) => [attributes.name, shape]))
    return {
      [FILE]: graph.encode(
        inputs,
        mapValues(trace.outputs, ({ shape }) => shape),
      ),
    }
  },

  async load(read) {
    const { env, InferenceSession, Tensor } = await import('onnxruntime-web')
    env.wasm.numThreads = 1
    if (existsSync(RUNTIME_FOLDER)) env.wasm.wasmPaths = `${pathToFileURL(RUNTIME_FOLDER).href}/`
    const session = await InferenceSession.create(read(FILE))
    return {
      runtime: `ONNX Runtime ${env.versions.common}`,
      async run(inputs, outputs) {
        const found = await session.run(
          mapValues(inputs, ({ values, shape }) => new Tensor('float32', values, shape)),
          outputs,
        )
        return byName(
          outputs,
          outputs.map((name) => found[name].data as Float32Array),
        )
      },
    }
  },

  snippets: {
    python: {
      install: 'pip install onnxruntime',
      imports: 'import onnxruntime',
      load: `def load(folder):
    model = onnxruntime.InferenceSession(f"{folder}/${FILE}")
    return lambda inputs, outputs: model.run(outputs, inputs)`,
      body: (output) => `model = onnxruntime.InferenceSession("${FILE}")
(${output},) = model.run(["${output}"], {"${INPUT}": signal})`,
    },
    javascript: {
      install: 'npm install onnxruntime-web',
      imports: "import * as ort from 'onnxruntime-web'",
      load: `async function load(folder) {
  const model = await ort.InferenceSession.create(readFileSync(folder + '/${FILE}'))
  return async (inputs, outputs) => {
    const found = await model.run(tensors(inputs, ({ values, shape }) => new ort.Tensor('float32', values, shape)))
    return outputs.map((name) => found[name].data)
  }
}`,
      body: (output) => `const model = await ort.InferenceSession.create(readFileSync('${FILE}'))
const input = new ort.Tensor('float32', signal.flat(4), [signal.length, ...manifest.input.shape.slice(1)])
const { data } = (await model.run({ ${INPUT}: input })).${output}
const width = data.length / signal.length
const ${output} = signal.map((_, row) => [...data.slice(row * width, (row + 1) * width)])`,
    },
  },
}
