// A converted dataset's samples, as the searches for copies and overlap read them.
import { existsSync } from 'node:fs'
import { product, spreadOver } from '#shared/arrays'
import { Signals, signalsPath } from '../cache'
import { casePath, casesPath, readCases } from '../volumes/cases'
import { storedVolume } from '../volumes/stored'

export interface Values {
  samples: number
  channels: number
  length: number
  /** Its channels run along time. */
  isSeries: boolean
  /** Into `target`, if one is given. */
  read(sample: number, target?: Float32Array): Float32Array
  /** Where it is faster, fills only so many points of `target` from each of `starts`. */
  readRows?(sample: number, starts: readonly number[], points: number, target: Float32Array): Float32Array
}

const BLOCK_VALUES = 2 ** 18
/** A sample of so many values is worth a read of its own. */
const LARGE_SAMPLE = 2 ** 12

/** The searches go through the samples in order, so those are read a block at a time. Any other is read by itself. */
function ofSignals(signals: Signals): Values {
  const { samples, channels, length } = signals
  const size = channels * length
  const perBlock = Math.ceil(BLOCK_VALUES / size)
  let block: { first: number; values: Float32Array } = { first: 0, values: new Float32Array() }
  function read(sample: number, target: Float32Array = new Float32Array(size)): Float32Array {
    if (size >= LARGE_SAMPLE) return signals.read(sample, target)
    const isInBlock = sample >= block.first && (sample - block.first) * size < block.values.length
    if (!isInBlock && sample % perBlock > 0) return signals.read(sample, target)
    if (!isInBlock) block = { first: sample, values: signals.readMany(sample, Math.min(perBlock, samples - sample)) }
    target.set(block.values.subarray((sample - block.first) * size, (sample - block.first + 1) * size))
    return target
  }
  function readRows(sample: number, starts: readonly number[], points: number, target: Float32Array): Float32Array {
    if (size < LARGE_SAMPLE * starts.length) return read(sample, target)
    for (const start of starts) signals.readPart(sample, start, Math.min(points, length), target)
    return target
  }
  return { samples, channels, length, isSeries: !signals.image, read, readRows }
}

const GRID = 8

/** A volume is stood for by voxels on a coarse grid. */
function ofVolumes(folder: string): Values {
  const cases = readCases(folder)
  function read(sample: number): Float32Array {
    const volume = storedVolume(casePath(folder, 'image', sample))
    const [depths, rows, columns] = volume.size.map((side) =>
      spreadOver(side, GRID).map((at) => at + Math.floor(side / GRID / 2)),
    )
    return Float32Array.from(
      depths.flatMap((depth) =>
        rows.flatMap((row) => {
          const line = volume.read([depth, row, 0], [1, 1, volume.size[2]])
          return columns.map((column) => line[column])
        }),
      ),
    )
  }
  const grids = cases.map((_, sample) => read(sample))
  return {
    samples: cases.length,
    channels: 1,
    length: product([GRID, GRID, GRID]),
    isSeries: false,
    read: (sample) => grids[sample],
  }
}

/** The folders' samples, one after the other. Undefined for conversations, and for samples of different shapes. */
export function withValues<Result>(folders: readonly string[], use: (values: Values | undefined) => Result): Result {
  const opened = folders
    .filter((folder) => existsSync(signalsPath(folder)))
    .map((folder) => new Signals(signalsPath(folder)))
  try {
    const parts = [
      ...opened.map(ofSignals),
      ...folders.filter((folder) => existsSync(casesPath(folder))).map(ofVolumes),
    ]
    const first = parts.at(0)
    const second = parts.at(1)
    if (!first || parts.length < folders.length) return use(undefined)
    if (!second) return use(first)
    if (first.channels !== second.channels || first.length !== second.length) return use(undefined)
    return use({
      ...first,
      readRows: undefined,
      samples: first.samples + second.samples,
      read: (sample, target) =>
        sample < first.samples ? first.read(sample, target) : second.read(sample - first.samples, target),
    })
  } finally {
    for (const signals of opened) signals.close()
  }
}
