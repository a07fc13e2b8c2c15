// EEGLAB datasets, continuous or in epochs.
import { groupBy, range } from '#shared/arrays'
import type { Channel, Recording } from '../../../recordings/recording'
import { using, type Struct } from '../../arrays/tree/node'
import { openMat } from '../../arrays/tree/open'
import { numberIn } from '../../arrays/tree/values'
import type { Format } from '../../format'
import type { Source } from '../../reader'
import { epochWays, type Epoch, type Epochs } from '../epochs'
import { asMomentsIfShort, checkEventCount, countKinds, durationOf, listedIn, withBadMarked } from '../events'
import { stretchesBetween } from '../stretches'
import { triggerEvents } from '../triggers'
import { openData, type Data } from './data'
import {
  channelsOf,
  countIn,
  dataFileOf,
  datasetIn,
  eventsOf,
  originalPoints,
  rateOf,
  rejectedOf,
  type Event,
} from './fields'

/** Where data was cut out, or two recordings were joined. ERPLAB writes it as -99. */
const isBoundary = ({ type }: Event): boolean => /^(boundary|-99)$/i.test(type)
/** What importing leaves of a recorder's own marks, and what EEGLAB puts in an epoch that it cut at no event. */
const HOUSEKEEPING = /^(|empty|nan|epoc|tle|time 0|new segment|sync (on|off))$/i
const isLabel = (event: Event): boolean => !isBoundary(event) && !HOUSEKEEPING.test(event.type)

interface Opened extends Omit<Data, 'channels'> {
  dataset: Struct
  channels: Channel[]
  rate: number
  events: Event[]
}

function withDataset<Value>(path: string, source: Source, use: (file: Opened) => Value): Value {
  return using(openMat(path, source.scratch), (root) => {
    const dataset = datasetIn(root, path)
    const rate = rateOf(dataset, path)
    const data = openData(root, path, source)
    const channels = channelsOf(dataset, data.channels, rate, path)
    const events = eventsOf(dataset, path).filter(({ point }) => Number.isFinite(point))
    return use({ ...data, dataset, rate, channels, events })
  })
}

const openRecording = (path: string, source: Source): Recording =>
  withDataset(path, source, ({ channels, rate, points, fill, events, notes }) => {
    const isListed = listedIn(source.labelMap)
    const isUsed = (event: Event): boolean => isLabel(event) || (isListed(event.type) && !isBoundary(event))
    const annotations = events
      .filter(isUsed)
      .map((event) => ({ onset: event.point / rate, duration: durationOf(event.points, rate), label: event.type }))
    const others = events.filter((event) => !isUsed(event) && !isBoundary(event))
    // A boundary lies half a point before the first point after it.
    const breaks = events.filter(isBoundary).map(({ point }) => Math.ceil(point - 1e-6))
    const stretches = stretchesBetween(path, fill, { rate, points }, breaks)
    return {
      channels,
      stretches,
      annotations: asMomentsIfShort(withBadMarked(annotations, rate, source), source.window),
      spareEvents: triggerEvents(path, { channels, stretches }),
      passedOver: countKinds(others.map(({ type }) => type || 'events of no type')),
      notes,
    }
  })

/** Resampling leaves an event up to this many points from its epoch's time 0. */
const REACH = 1.01

const MOST_MISPLACED = 0.1
const MISPLACED =
  'its events do not lie in the epochs that they name, as when MNE exports epochs that have annotations. Call epochs.set_annotations(None) and export them again'

/** Undefined if the events contradict themselves, so that any label could be wrong. */
function eventsByEpoch({ events, epochs, points }: Opened): Map<number, Event[]> | undefined {
  // MNE writes one event for each epoch, with its latency in the recording, and its number from before some were dropped.
  if (events.length === epochs && new Set(events.map(({ epoch }) => epoch)).size === epochs) {
    return new Map(events.toSorted((a, b) => (a.epoch ?? 0) - (b.epoch ?? 0)).map((event, index) => [index, [event]]))
  }
  const epochOf = ({ epoch, point }: Event): number => epoch ?? Math.floor((point + 0.5) / points)
  const misplaced = events.filter((event) => {
    const point = event.point - epochOf(event) * points
    return epochOf(event) < 0 || point < -REACH || point > points + REACH
  })
  return misplaced.length > MOST_MISPLACED * events.length ? undefined : groupBy(events, epochOf)
}

const openEpochs = (path: string, source: Source): Epochs =>
  withDataset(path, source, (file) => {
    const { dataset, rate, points, channels, fill, notes } = file
    checkEventCount(file.epochs, path)
    const zero = -(numberIn(dataset.get('xmin')) || 0)
    const byEpoch = eventsByEpoch(file)
    const originalOf = originalPoints(dataset, path)
    const rejected = rejectedOf(dataset, file.epochs)
    const epochs = range(file.epochs).map((index): Epoch => {
      const own = byEpoch?.get(index) ?? []
      const distanceOf = ({ point }: Event): number => Math.abs(point - index * points - zero * rate)
      const nearest = own
        .filter(isLabel)
        .sort((a, b) => distanceOf(a) - distanceOf(b))
        .at(0)
      // Other programs put an epoch's one event at its start.
      const locked = nearest && (own.length === 1 || distanceOf(nearest) <= REACH) ? nearest : undefined
      const anchor = locked ?? own.at(0)
      const original = anchor && originalOf(anchor)
      return {
        label: locked?.type ?? null,
        start:
          anchor && original !== undefined ? Math.round(original - (anchor.point - index * points)) / rate : undefined,
        isRejected: rejected.has(index),
      }
    })
    return { channels, rate, points, zero, epochs, fill, notes, whyUnlabelled: byEpoch ? undefined : MISPLACED }
  })

const COMMON = { name: 'EEGLAB', extensions: ['.set'] }
const CONTINUOUS: Format = { ...COMMON, openRecording }

export const eeglabFormat: Format = {
  ...CONTINUOUS,
  companionExtensions: ['.fdt', '.dat'],
  companionsOf: (path, source) =>
    using(openMat(path), (root) => [dataFileOf(datasetIn(root, path), path, source.path) ?? []].flat()),
  narrow(path, source) {
    const epochs = using(openMat(path), (root) => {
      const dataset = datasetIn(root, path)
      return Math.max(countIn(dataset, 'trials', path) ?? 1, dataset.get('data')?.shape.at(2) ?? 1)
    })
    return epochs > 1 ? { ...COMMON, ...epochWays(openEpochs, source) } : CONTINUOUS
  },
}
