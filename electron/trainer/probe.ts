// Looks inside a fold's model for one sample. It runs in a process of its own, so training pays nothing for it.
import { networkJobOf, type FoldJob } from '#shared/api/trainer'
import { argMax, product, range, spreadOver } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { formatCount, listSome, quote } from '#shared/format'
import { LIMITS } from '#shared/limits'
import { INPUT_CHANNEL, type LayerProbe, type LayerValues } from '#shared/runs/diagnostics'
import { hasClasses } from '#shared/tasks/index'
import { bytesOf } from '../files/disk'
import { npyHeader } from '../files/npy'
import { probeNode } from './engine/eager/probe'
import type { Node, Trace } from './engine/ir'
import { openTfjs } from './engine/open'
import { firstWholeCheckpoint } from './fitters/checkpoint'
import { usersView } from './nn/layers'
import { loadOwnCode } from './own/load'
import { openTaskForUse } from './tasks'
import type { LayerLayout } from './tasks/task'

const MOST_DRAWN = 2000
const SIDES = ['Depth', 'Height', 'Width']

/** By the layer's shape, and by whether the model is given signals or their spectra. */
function usualLayout(node: Node, input: Node | undefined, isSpectrum: boolean): LayerLayout {
  const sides = usersView(node).shape.length - 1
  const titled = (...titles: string[]): LayerLayout => ({ axes: titles.map((title) => ({ title })) })
  if (sides === 0) return titled('Unit')
  if (node.op === 'lstm') return titled('Unit', 'Time step')
  const channel = node === input ? INPUT_CHANNEL : 'Channel'
  if (isSpectrum && sides === 2) return titled(channel, 'Frequency band', 'Frame')
  if (input?.shape.length !== 3 || sides > 2) return titled(channel, ...SIDES.slice(-sides))
  // Models of EEG first filter each electrode by itself.
  return sides === 1 ? titled(channel, 'Time') : titled(channel, INPUT_CHANNEL, 'Time')
}

/** With the channels first or, where there are `rows`, as those in their order. */
function arranged(node: Node, raw: Float32Array, rows?: readonly number[]): { shape: number[]; values: Float32Array } {
  const { shape, channelAxis } = usersView(node)
  const [channels] = shape
  if (rows) {
    const values = raw.map((_, index) => raw[rows[Math.floor(index / channels)] * channels + (index % channels)])
    return { shape: [rows.length, channels], values }
  }
  if (channelAxis === 'first') return { shape, values: raw }
  const length = product(shape.slice(1))
  return { shape, values: raw.map((_, index) => raw[(index % length) * channels + Math.floor(index / length)]) }
}

function describeValues(node: Node, raw: Float32Array, { axes, rows }: LayerLayout): LayerValues {
  const { shape, values } = arranged(node, raw, rows)
  const [channels] = shape
  const length = product(shape.slice(1))
  const strengthAt = (point: number): number =>
    Math.sqrt(range(channels).reduce((total, channel) => total + values[channel * length + point] ** 2, 0) / channels)
  const count = Math.min(length, MOST_DRAWN)
  const profile = shape.length === 1 ? [...values] : spreadOver(length, count).map((at) => strengthAt(at))
  return { shape, axes, profile, npy: Buffer.concat([npyHeader('<f4', shape), bytesOf(values)]).toString('base64') }
}

function findLayer({ nodes }: Trace, layer: string): Node {
  const node = nodes.find((candidate) => candidate.layer === layer)
  if (node) return node
  const layers = nodes.flatMap((other) => other.layer ?? [])
  throw new InputError(`There is no layer ${quote(layer)}. The model has ${listSome(layers, 20)}.`)
}

/** A layer may be a reshaping that is only for show, while the loss is computed from what it reshapes. */
const unshaped = (node: Node): Node => (node.op === 'reshape' ? unshaped(node.inputs[0]) : node)

const canBeProbed = (node: Node, rows = 1): boolean => rows * product(node.shape.slice(1)) <= LIMITS.probedValues

export async function probeLayer(job: FoldJob, layer: string, sample: number): Promise<LayerProbe> {
  const task = openTaskForUse(networkJobOf(job, 'layers'), await loadOwnCode(job.code))
  const node = findLayer(task.trace, layer)
  const input = task.trace.nodes.find((candidate) => candidate.layer === 'input')
  const isSpectrum = (job.settings.preprocess.spectrum ?? 'none') !== 'none'
  const layout = task.layoutOf?.(layer, sample) ?? usualLayout(node, input, isSpectrum)
  if (!canBeProbed(node, layout.rows?.length)) {
    throw new InputError(`A layer can be probed if it has up to ${formatCount(LIMITS.probedValues)} values a sample.`)
  }
  const { snapshot } = firstWholeCheckpoint(job)
  if (!snapshot) {
    throw new InputError(
      'This fold has no whole checkpoint yet. One is saved every few minutes, at a stop and at the end.',
    )
  }

  const { loss, probabilities } = task.trace.outputs
  const predicts = hasClasses(job.settings)
  const trace = { ...task.trace, outputs: { loss, ...(predicts && { probabilities }) } }
  const batch = task.single(sample)
  const tf = await openTfjs(job.native)
  const { value, gradient, outputs } = probeNode(tf, trace, snapshot.weights, batch, unshaped(node))
  return {
    step: snapshot.step,
    loss: outputs.loss[0],
    predicted: predicts ? argMax(outputs.probabilities) : null,
    input:
      input && canBeProbed(input)
        ? describeValues(input, batch.inputs.signal, usualLayout(input, input, isSpectrum))
        : null,
    turns: task.turnsOf?.(sample) ?? null,
    output: describeValues(node, value, layout),
    gradient: describeValues(node, gradient, layout),
  }
}
