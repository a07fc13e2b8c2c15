// How a dataset's samples are related, and those of two datasets.
import { plural } from '#shared/format'
import type { Relations, Timeline } from '#shared/samples/dataset'
import { readIndex } from '../cache'
import { findCopies } from './copies'
import { findOrder } from './order'
import { findOverlap } from './overlap'
import { probe } from './probes'
import { withValues } from './values'

interface Known {
  hashes: Float64Array
  stated?: Timeline
  /** Given where nothing else says which samples belong together, so that their order may. */
  labels?: Int32Array
  sortedBy?: Float32Array
}

const onALine = ({ lines }: Timeline): number => lines.filter((line) => line >= 0).length

export const findRelations = (folders: readonly string[], { hashes, stated, labels, sortedBy }: Known): Relations =>
  withValues(folders, (values) => {
    if (!values) return { copies: findCopies(hashes) }
    const probes = probe(values)
    const found = findOverlap(values, !stated?.gap)
    const isPlaced = stated !== undefined || (found !== undefined && onALine(found) >= hashes.length / 2)
    return {
      stated: labels && !isPlaced ? findOrder(probes, labels, sortedBy) : stated,
      found,
      copies: findCopies(hashes, { values, probes }),
    }
  })

/** Of the first folder's samples followed by the second's. */
export function relateDatasets(folders: readonly string[]): Relations {
  const [first, second] = folders.map((folder) => readIndex(folder).hashes)
  const hashes = new Float64Array(first.length + second.length)
  hashes.set(first)
  hashes.set(second, first.length)
  return findRelations(folders, { hashes })
}

export function describeRelations({ stated, found, copies }: Relations, given: Timeline | undefined): string[] {
  const count = copies?.filter((first, sample) => first !== sample).length
  const stretches = found && new Set(found.lines.filter((line) => line >= 0)).size
  return [
    stated && !given && 'Samples are much like their neighbours in the file, so its order is taken for that of time.',
    found &&
      !given &&
      `${plural(onALine(found), 'sample')} share points, as overlapping windows of ${plural(stretches ?? 0, 'stretch', 'stretches')}.`,
    count &&
      `${plural(count, 'sample is a copy', 'samples are copies')} of another, exactly or nearly. Folds keep copies on one side.`,
  ].filter((note) => typeof note === 'string')
}
