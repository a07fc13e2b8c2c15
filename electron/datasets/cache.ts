// A converted dataset: a folder of plain .npy files that can be read a sample at a time.
import { closeSync, existsSync } from 'node:fs'
import { join } from 'node:path'
import { product } from '#shared/arrays'
import type { SampleIndex, SampleShape } from '#shared/samples/dataset'
import { openNpy, readElements, readNpy, writeNpy, type NpyFile } from '../files/npy'
import { hasAttributes, readAttributes, writeAttributes } from './attributes/stored'

export const signalsPath = (folder: string): string => join(folder, 'signals.npy')
export const labelsPath = (folder: string): string => join(folder, 'labels.npy')
export const groupsPath = (folder: string): string => join(folder, 'groups.npy')
export const targetsPath = (folder: string): string => join(folder, 'targets.npy')
const unitsPath = (folder: string): string => join(folder, 'units.npy')
const innerPath = (folder: string): string => join(folder, 'inner.npy')
export const hashesPath = (folder: string): string => join(folder, 'hashes.npy')

export const isConverted = (folder: string): boolean =>
  ['signals.npy', 'cases.json', 'words.json'].some((name) => existsSync(join(folder, name)))

/** As much of a hash as a number holds. */
export const shortHash = (digest: Buffer): number => Number(digest.readBigUInt64LE() >> 11n)

export type Labelling = Pick<SampleIndex, 'labels' | 'groups' | 'targets' | 'attributes'> & {
  /** In a run's folder: sets of samples that are independent of each other, where there are no subjects to be that. */
  units?: Int32Array
  /** In a run's folder, where the score is for known subjects: what a blend's inner split leaves out as a whole. */
  inner?: Int32Array
}

/** The files of a run's labelling folders, by their paths from the run's own. */
export const LABELLING_FILE = /^(data|test)\/((labels|groups|units|inner|targets|attributes)\.npy|attributes\.json)$/

export function writeLabelling(folder: string, { labels, groups, targets, units, inner, attributes }: Labelling): void {
  writeNpy(labelsPath(folder), labels)
  if (groups) writeNpy(groupsPath(folder), groups)
  if (targets) writeNpy(targetsPath(folder), targets)
  if (units) writeNpy(unitsPath(folder), units)
  if (inner) writeNpy(innerPath(folder), inner)
  if (attributes?.length) writeAttributes(folder, attributes)
}

export function readLabelling(folder: string): Labelling {
  const labels = readNpy(labelsPath(folder), '<i4')
  return {
    labels,
    groups: existsSync(groupsPath(folder)) ? readNpy(groupsPath(folder), '<i4') : null,
    ...(existsSync(targetsPath(folder)) && { targets: readNpy(targetsPath(folder), '<f8') }),
    ...(existsSync(unitsPath(folder)) && { units: readNpy(unitsPath(folder), '<i4') }),
    ...(existsSync(innerPath(folder)) && { inner: readNpy(innerPath(folder), '<i4') }),
    ...(hasAttributes(folder) && { attributes: readAttributes(folder, labels.length) }),
  }
}

export function writeIndex(folder: string, index: SampleIndex): void {
  writeLabelling(folder, index)
  writeNpy(hashesPath(folder), index.hashes)
}

export const readIndex = (folder: string): SampleIndex => ({
  ...readLabelling(folder),
  hashes: readNpy(hashesPath(folder), '<f8'),
})

/** Reads from disk as it goes, so trainers side by side share the system's cache instead of each holding a copy. */
export class Signals {
  readonly samples: number
  readonly channels: number
  readonly length: number
  readonly image: SampleShape['image']
  private readonly file: NpyFile

  constructor(path: string) {
    this.file = openNpy(path)
    const [samples, channels, ...rest] = this.file.shape
    this.samples = samples
    this.channels = channels
    this.length = product(rest)
    this.image = rest.length === 2 ? [rest[0], rest[1]] : undefined
  }

  read(sample: number, target: Float32Array = new Float32Array(this.channels * this.length)): Float32Array {
    readElements(this.file, target, sample * target.length)
    return target
  }

  /** Into the same place in `target` as when the whole sample is read. */
  readPart(sample: number, start: number, count: number, target: Float32Array): void {
    readElements(this.file, target.subarray(start, start + count), sample * target.length + start)
  }

  readMany(first: number, count: number): Float32Array {
    const target = new Float32Array(count * this.channels * this.length)
    readElements(this.file, target, first * this.channels * this.length)
    return target
  }

  close(): void {
    closeSync(this.file.descriptor)
  }
}
