// BrainVision recordings: a header, a file of markers and a file of values.
import { basename } from 'node:path'
import { groupBy, range } from '#shared/arrays'
import { InputError } from '#shared/errors'
import type { Channel, Recording } from '../../../recordings/recording'
import type { Format } from '../../format'
import type { Source } from '../../reader'
import { epochWays, type Epoch, type Epochs } from '../epochs'
import { asMomentsIfShort, checkEventCount, countKinds, durationOf, listedIn, withBadMarked } from '../events'
import { laneReader } from '../frames'
import { stretchesBetween, type Fill } from '../stretches'
import { triggerEvents } from '../triggers'
import { openData } from './data'
import { Header } from './header'
import { readMarkers, type Marker } from './markers'

const COMMENTS = 'comments'

interface Opened {
  header: Header
  channels: Channel[]
  rate: number
  points: number
  fill: Fill
  markers: Marker[]
  notes: string[]
}

function open(path: string, source: Source): Opened {
  const header = new Header(path, source.path)
  const { rate } = header
  const described = header.channels()
  const { frames, points, notes } = openData(header, described.length, source.scratch)
  const read = laneReader(frames, source.scratch)
  const markerFile = header.markerFile()
  if (markerFile === undefined && header.word('MarkerFile')) {
    notes.push(`The file of markers that ${basename(path)} names is not beside it.`)
  }
  return {
    header,
    channels: described.map(({ name, unit }) => ({ name, unit, rate })),
    rate,
    points,
    fill: (channel, from, target) => read(channel, from, target, { gain: described[channel].resolution }),
    markers: markerFile === undefined ? [] : readMarkers(markerFile),
    notes,
  }
}

/** Where segments of one length start, since an export need not mark them. */
function segmentStarts({ header, points }: Opened): number[] {
  const length =
    (header.word('SegmentationType') ?? 'NOTSEGMENTED') === 'NOTSEGMENTED' ? 0 : header.count('SegmentDataPoints')
  const count = length > 0 ? Math.ceil(points / length) : 0
  checkEventCount(count, header.path)
  return range(count).map((segment) => segment * length)
}

const breaksOf = (file: Opened): number[] => [
  ...segmentStarts(file),
  ...file.markers.flatMap(({ role, point }) => (role === 'break' ? point : [])),
]

function openContinuous(path: string, source: Source): Recording {
  const file = open(path, source)
  const { channels, rate, markers, notes } = file
  const all = withBadMarked(
    markers.map(({ role, label, point, points }) => ({
      onset: point / rate,
      duration: durationOf(points, rate),
      label,
      ...(role === 'bad' && { isBad: true }),
    })),
    rate,
    source,
  )
  const isListed = listedIn(source.labelMap)
  const isUsed = markers.map(({ role, label }, index) => role === 'event' || all[index].isBad || isListed(label))
  const others = markers.filter(({ role }, index) => !isUsed[index] && role !== 'break')
  const annotations = all.filter((_, index) => isUsed[index])
  const comments = all.filter((_, index) => !isUsed[index] && markers[index].role === 'comment')
  const byComments = { from: COMMENTS, read: () => asMomentsIfShort(comments, source.window) }
  const stretches = stretchesBetween(path, file.fill, file, breaksOf(file))
  return {
    channels,
    stretches,
    annotations: asMomentsIfShort(annotations, source.window),
    spareEvents: comments.length > 0 ? byComments : triggerEvents(path, { channels, stretches }),
    passedOver: countKinds(others.map(({ role, type }) => (role === 'comment' ? COMMENTS : type))),
    startsAt: markers.find(({ role, point }) => role === 'break' && point <= 0)?.time,
    notes,
  }
}

/** The stimulus at Time 0, or else whatever else is there. Without a Time 0, the segment's first. */
function labelOf(own: readonly Marker[]): string | null {
  const zero = own.find(({ role }) => role === 'zero')
  const near = own.filter(
    ({ role, point }) => (role === 'event' || role === 'comment') && (!zero || Math.abs(point - zero.point) <= 1),
  )
  return (near.find(({ type }) => /^stimulus$/i.test(type)) ?? near.at(0))?.label ?? null
}

function openSegments(path: string, source: Source): Epochs {
  const file = open(path, source)
  const { markers, rate } = file
  const starts = [...new Set([0, ...breaksOf(file)])]
    .filter((point) => point >= 0 && point < file.points)
    .sort((a, b) => a - b)
  const points = file.header.count('SegmentDataPoints') || (starts.at(1) ?? file.points)
  const count = Math.floor(file.points / points)
  if (
    count === 0 ||
    (file.header.count('SegmentDataPoints') === 0 && starts.some((start, index) => start !== index * points))
  ) {
    throw new InputError(`${path}: its segments are not whole, or not of one length. Export them again from Analyzer.`)
  }
  const bySegment = groupBy(markers, ({ point }) => Math.floor(point / points))
  const times = range(count).map((segment) => bySegment.get(segment)?.find(({ role }) => role === 'break')?.time)
  // Some programs give every segment the date of the export.
  const first = times[0] === times.at(-1) ? undefined : times[0]
  const epochs = times.map((time, segment): Epoch => {
    const own = bySegment.get(segment) ?? []
    const start = time === undefined || first === undefined ? undefined : Math.round((time - first) * rate) / rate
    return { label: labelOf(own), start, isRejected: own.some(({ role }) => role === 'bad') }
  })
  const zero = ((markers.find(({ role }) => role === 'zero')?.point ?? 0) % points) / rate
  return { ...file, points, zero, epochs }
}

const COMMON = { name: 'BrainVision', extensions: ['.vhdr'] }
const CONTINUOUS: Format = { ...COMMON, openRecording: openContinuous }

export const brainVisionFormat: Format = {
  ...CONTINUOUS,
  companionExtensions: ['.eeg', '.vmrk', '.dat', '.seg'],
  companionsOf(path, source) {
    const header = new Header(path, source.path)
    return [header.dataFile(), header.markerFile() ?? []].flat()
  },
  narrow(path, source) {
    const isSegmented = new Header(path, source.path).word('SegmentationType') === 'MARKERBASED'
    return isSegmented ? { ...COMMON, ...epochWays(openSegments, source) } : CONTINUOUS
  },
}
