// The values of an EEGLAB dataset: in the .set itself, or as float32 in a file beside it.
import { closeSync, openSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { InputError } from '#shared/errors'
import { formatCount, plural } from '#shared/format'
import { bytesOf, statOf } from '../../../../files/disk'
import { shapeText, using, type Numbers, type Struct } from '../../arrays/tree/node'
import { openMat } from '../../arrays/tree/open'
import { asNumbers, countOf, readInto } from '../../arrays/tree/values'
import type { Source } from '../../reader'
import { AS_STORED, laneReader, multiplexed, vectorized } from '../frames'
import { PIECE, plainCoding, storedValues } from '../stored'
import type { Fill } from '../stretches'
import { countIn, dataFileOf, datasetIn } from './fields'

export interface Data {
  channels: number
  /** Of one epoch. A continuous recording is one. */
  points: number
  epochs: number
  fill: Fill
  notes: string[]
}

const FLOAT_32 = plainCoding(Float32Array)

/** Old versions kept the array beside EEG, under another name. */
export function arrayIn(root: Struct, path: string): Numbers {
  const data = root.get('EEGDATA') ?? datasetIn(root, path).get('data')
  if (!data || countOf(data) === 0) throw new InputError(`${path}: the dataset holds no data.`)
  return asNumbers(data)
}

function openFile(dataset: Struct, path: string, file: string, scratch: string): Data {
  const channels = countIn(dataset, 'nbchan', path) ?? 0
  const claimed = countIn(dataset, 'pnts', path) ?? 0
  const claimedEpochs = countIn(dataset, 'trials', path) || 1
  const present = Math.floor(statOf(file).size / (FLOAT_32.bytes * channels))
  const total = claimed * claimedEpochs
  // A .dat has one channel after the other.
  const isVectorized = /\.dat$/i.test(file)
  if (total === 0 || channels === 0) throw new InputError(`${path}: the dataset holds no data.`)
  if (present > total || (present < total && (isVectorized || claimedEpochs > 1 || present === 0))) {
    throw new InputError(
      `${file}: ${present < total ? 'the file is cut short' : 'this is the data of another dataset'}. ${basename(path)} claims ${formatCount(total)} points of ${plural(channels, 'channel')}, and it has ${formatCount(present)}.`,
    )
  }
  const values = storedValues(file, 0, FLOAT_32)
  let read: ReturnType<typeof laneReader> | undefined
  return {
    channels,
    points: Math.min(claimed, present),
    epochs: claimedEpochs,
    fill(channel, from, target) {
      read ??= laneReader((isVectorized ? vectorized : multiplexed)(values, channels, present), scratch)
      read(channel, from, target, AS_STORED)
    },
    notes: present < total ? [`${basename(file)} is cut short. Its ${plural(present, 'whole point')} are read.`] : [],
  }
}

/** The .set whose array is in the scratch folder. Recordings are read one after the other, so one file serves them all. */
let copied: symbol | undefined

/** A .set is closed once it has been opened, and its array may be compressed, so that is copied out when it is first read. */
function copyArray(path: string, scratch: string, copy: string): void {
  const descriptor = openSync(copy, 'w')
  try {
    using(openMat(path, scratch), (root) => {
      const array = arrayIn(root, path)
      const count = countOf(array)
      const piece = new Float32Array(Math.min(PIECE, count))
      for (let done = 0; done < count; done += PIECE) {
        writeFileSync(descriptor, bytesOf(readInto(array, piece.subarray(0, count - done), done)))
      }
    })
  } finally {
    closeSync(descriptor)
  }
}

function openArray(array: Numbers, dataset: Struct, path: string, scratch: string): Data {
  const [channels, length = 1, depth = 1] = array.shape
  const epochs = depth > 1 ? depth : countIn(dataset, 'trials', path) || 1
  const points = (length * depth) / epochs
  const claimed = countIn(dataset, 'nbchan', path) || channels
  if (claimed !== channels || array.shape.length > 3 || !Number.isInteger(points)) {
    throw new InputError(
      `${array.place}: the shape is ${shapeText(array)}, which is not ${plural(claimed, 'channel')} by points${epochs > 1 ? ` by ${epochs} epochs` : ''}.`,
    )
  }
  const copy = join(scratch, 'eeglab')
  const own = Symbol(path)
  let read: ReturnType<typeof laneReader> | undefined
  function fill(channel: number, from: number, target: Float32Array): void {
    if (copied !== own) {
      copied = undefined
      copyArray(path, scratch, copy)
      copied = own
    }
    read ??= laneReader(multiplexed(storedValues(copy, 0, FLOAT_32), channels, points * epochs), scratch)
    read(channel, from, target, AS_STORED)
  }
  return { channels, points, epochs, fill, notes: [] }
}

export function openData(root: Struct, path: string, source: Source): Data {
  const dataset = datasetIn(root, path)
  const file = dataFileOf(dataset, path, source.path)
  return file === undefined
    ? openArray(arrayIn(root, path), dataset, path, source.scratch)
    : openFile(dataset, path, file, source.scratch)
}
