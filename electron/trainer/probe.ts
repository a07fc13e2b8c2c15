// Looks inside a fold's model for one sample. It runs in a process of its own, so training pays nothing for it.
import { networkJobOf, type FoldJob } from '#shared/api/trainer'
import { argMax, product, range, spreadOver } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { formatCount, listSome, quote } from '#shared/format'
import { LIMITS } from '#shared/limits'
import type { LayerProbe, LayerValues } from '#shared/runs/diagnostics'
import { hasClasses } from '#shared/tasks/index'
import { bytesOf } from '../files/disk'
import { npyHeader } from '../files/npy'
import { probeNode } from './engine/eager/probe'
import type { Node } from './engine/ir'
import { openTfjs } from './engine/open'
import { firstWholeCheckpoint } from './fitters/checkpoint'
import { usersView } from './nn/layers'
import { loadOwnCode } from './own/load'
import { openTaskForUse } from './tasks'

const MOST_DRAWN = 2000

function describeValues(node: Node, raw: Float32Array): LayerValues {
  const { shape: own, channelAxis } = usersView(node)
  const channels = own[0]
  const length = product(own.slice(1))
  const values =
    channelAxis === 'last' ? raw.map((_, index) => raw[(index % length) * channels + Math.floor(index / length)]) : raw
  const strengthAt = (point: number): number =>
    Math.sqrt(range(channels).reduce((total, channel) => total + values[channel * length + point] ** 2, 0) / channels)
  const count = Math.min(length, MOST_DRAWN)
  const profile = own.length === 1 ? [...values] : spreadOver(length, count).map((at) => strengthAt(at))
  return { shape: own, profile, npy: Buffer.concat([npyHeader('<f4', own), bytesOf(values)]).toString('base64') }
}

export async function probeLayer(job: FoldJob, layer: string, sample: number): Promise<LayerProbe> {
  const task = openTaskForUse(networkJobOf(job, 'layers'), await loadOwnCode(job.code))
  const node = task.trace.nodes.find((candidate) => candidate.layer === layer)
  if (!node) {
    throw new InputError(
      `There is no layer ${quote(layer)}. The model has ${listSome(
        task.trace.nodes.flatMap((other) => other.layer ?? []),
        20,
      )}.`,
    )
  }
  if (product(node.shape.slice(1)) > LIMITS.probedValues) {
    throw new InputError(`A layer can be probed if it has up to ${formatCount(LIMITS.probedValues)} values a sample.`)
  }
  const { snapshot } = firstWholeCheckpoint(job)
  if (!snapshot) {
    throw new InputError(
      'This fold has no whole checkpoint yet. One is saved every few minutes, at a stop and at the end.',
    )
  }

  const { value, gradient, outputs } = probeNode(
    await openTfjs(job.native),
    task.trace,
    snapshot.weights,
    task.single(sample),
    node,
  )
  return {
    step: snapshot.step,
    loss: outputs.loss[0],
    predicted: hasClasses(job.settings) ? argMax(outputs.probabilities) : null,
    output: describeValues(node, value),
    gradient: describeValues(node, gradient),
  }
}
