// Samples from .npy files, whose axes are always in the usual order.
import { closeSync } from 'node:fs'
import { readElements, type NpyFile } from '../../../files/npy'
import type { Findings, RawSample, Source } from '../reader'
import { samplesIn, shapeUnder, usualAxes } from './blocks'
import { columnsIn, cutsIn, joinColumns, namesOfColumns, oneEachIn } from './lists'
import type { Describer } from './side-arrays'
import type { Node } from './tree/node'
import { npyNode } from './tree/numpy'
import { asNumbers } from './tree/values'

export type Opener = () => NpyFile
export interface Arrays {
  signals: Opener
  labels?: Opener
  index?: Opener
}

function nodeOf(file: NpyFile): Node {
  return npyNode({ name: '', place: file.path }, file, (target, start) => readElements(file, target, start))
}

function using<Value>(open: Opener, read: (node: Node) => Value): Value {
  const file = open()
  try {
    return read(nodeOf(file))
  } finally {
    closeSync(file.descriptor)
  }
}

export const readOneEach = (open: Opener, samples: number): string[] => using(open, (node) => oneEachIn(node, samples))

function readLabels(open: Opener, samples: number, findings: Findings): string[] {
  const columns = using(open, (node) => columnsIn(node, samples))
  findings.labelNames = namesOfColumns('target', columns)
  return joinColumns(columns)
}

export function* readArrays(
  arrays: Arrays,
  { path, scratch }: Pick<Source, 'path' | 'scratch'>,
  findings: Findings,
  describe?: Describer,
): Generator<RawSample> {
  const file = arrays.signals()
  try {
    const signals = nodeOf(file)
    const axes = usualAxes(signals)
    const { samples, channels, image } = shapeUnder(signals, axes)
    const labels = arrays.labels && readLabels(arrays.labels, samples, findings)
    const originOf = describe?.(labels, samples)
    if (arrays.index) findings.cuts = using(arrays.index, (node) => cutsIn(node, path))
    let sample = 0
    for (const values of samplesIn(asNumbers(signals), axes, scratch)) {
      const origin = originOf?.(sample) ?? { group: null }
      yield {
        values,
        channels,
        image,
        label: labels?.[sample] ?? null,
        ...origin,
        place: `${path}, sample ${sample++}`,
      }
    }
  } finally {
    closeSync(file.descriptor)
  }
}
