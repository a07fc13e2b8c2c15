// Aligns converted signals in place, each batch by its own statistics, with one sample in memory at a time.
import { closeSync, copyFileSync, fsyncSync, openSync, writeSync } from 'node:fs'
import { join } from 'node:path'
import { centres, mixesChannels, type Alignment } from '#shared/alignment/alignment'
import { bytesOf } from '../../files/disk'
import { OWN_HEADER_BYTES } from '../../files/npy'
import { reportProgress } from '../../process/progress'
import type { Kernels } from '../../trainer/kernels/kernels'
import { matrixOf, zeros64 } from '../../trainer/kernels/matrix'
import { openKernels } from '../../trainer/kernels/open'
import { Signals, signalsPath } from '../cache'
import { filesOfCopy, writeChecksums } from '../checksums'
import { filterFor } from '../dsp/filters'
import { levelsOf, rowsOf, scalesOf, whitenerOf, type BatchValues } from './estimate'

interface StoredBatch extends BatchValues {
  /** Replaces each sample by what `change` makes of it in place. */
  rewrite(change: (values: Float32Array) => void): void
}

function scale(batch: StoredBatch): void {
  const scales = scalesOf(batch)
  batch.rewrite((values) => {
    for (let at = 0; at < values.length; at++) values[at] *= scales[Math.floor(at / batch.length)]
  })
}

function whiten(batch: StoredBatch, { method }: Alignment, areFlat: readonly boolean[], kernels: Kernels): void {
  const { channels, length } = batch
  // A flat channel would otherwise be left with rounding errors, which a normalisation then scales up.
  const whitener = whitenerOf(method, batch, kernels).map((cell, at) => (areFlat[Math.floor(at / channels)] ? 0 : cell))
  const a = matrixOf(whitener, channels, channels)
  batch.rewrite((values) => {
    const into = zeros64(channels, length)
    kernels.addProduct({ a, b: matrixOf(new Float64Array(values), channels, length), into })
    values.set(into.values)
  })
}

function alignBatch(batch: StoredBatch, alignment: Alignment, kernels: Kernels): void {
  const { means, areFlat } = levelsOf(batch)
  const filter = alignment.filter && filterFor(alignment.filter, alignment.filter.rate)
  const levels = centres(alignment) ? means : means.map(() => 0)
  batch.rewrite((values) =>
    rowsOf(values, batch).forEach((row, channel) => {
      for (let point = 0; point < row.length; point++) row[point] -= levels[channel]
      if (areFlat[channel]) row.fill(0)
      else if (filter) row.set(filter(row))
    }),
  )
  if (mixesChannels(alignment)) whiten(batch, alignment, areFlat, kernels)
  else scale(batch)
}

/** `batches` lists the samples of each. `path` is a file of signals that Foldwise wrote. */
export function alignSignals(
  path: string,
  batches: readonly (readonly number[])[],
  alignment: Alignment,
  kernels: Kernels,
): void {
  const signals = new Signals(path)
  const descriptor = openSync(path, 'r+')
  const values = new Float32Array(signals.channels * signals.length)
  const { channels, length } = alignment.isPerFeature ? { channels: values.length, length: 1 } : signals
  try {
    batches.forEach((samples, done) => {
      reportProgress(`Aligning each ${alignment.by}`, done / batches.length)
      const rewrite: StoredBatch['rewrite'] = (change) => {
        for (const sample of samples) {
          change(signals.read(sample, values))
          writeAt(descriptor, bytesOf(values), OWN_HEADER_BYTES + sample * values.byteLength)
        }
      }
      const read = (place: number): Float32Array => signals.read(samples[place], values)
      alignBatch({ count: samples.length, channels, length, read, rewrite }, alignment, kernels)
    })
    fsyncSync(descriptor)
  } finally {
    closeSync(descriptor)
    signals.close()
  }
}

function writeAt(descriptor: number, bytes: Uint8Array, position: number): void {
  for (let done = 0; done < bytes.length;) {
    done += writeSync(descriptor, bytes, done, bytes.length - done, position + done)
  }
}

export interface AlignRequest {
  alignment: Alignment
  batches: number[][]
  /** Has the signals to align, or else is empty and gets a whole converted copy of `from`. */
  folder: string
  from?: string
  threads: number
}

/** A copy keeps the hashes of the samples as they were, by which they are known in a test set and in new data. */
export function alignFolder({ alignment, batches, folder, from, threads }: AlignRequest): null {
  if (from) for (const name of filesOfCopy(from)) copyFileSync(join(from, name), join(folder, name))
  alignSignals(signalsPath(folder), batches, alignment, openKernels(threads).kernels)
  if (from) writeChecksums(folder)
  return null
}
