// The .vmrk file of BrainVision, and what its markers are for.
import { InputError } from '#shared/errors'
import { statOf } from '../../../../files/disk'
import { checkEventCount } from '../events'
import { entriesOf, fieldsOf } from './header'

type Role = 'event' | 'comment' | 'bad' | 'break' | 'zero' | 'housekeeping'

export interface Marker {
  type: string
  role: Role
  label: string
  /** From 0. */
  point: number
  points: number
  /** Of a New Segment, in seconds since 1970. */
  time?: number
}

/** Any other type, such as Stimulus or Response, is an event. */
const ROLES = new Map<string, Role>([
  ['new segment', 'break'],
  ['dc correction', 'break'],
  ['bad interval', 'bad'],
  ['comment', 'comment'],
  ['time 0', 'zero'],
  ['syncstatus', 'housekeeping'],
  ['scanner', 'housekeeping'],
  ['peak', 'housekeeping'],
])

function timeOf(stamp: string): number | undefined {
  const [year, month, day, hour, minute, second, micro] =
    /^([12]\d{3})(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)(\d{6})$/.exec(stamp)?.slice(1).map(Number) ?? []
  return year ? Date.UTC(year, month - 1, day, hour, minute, second) / 1000 + micro / 1e6 : undefined
}

/** Recorder writes S  1 and R  1. Other programs write a bare 1 for both, which must not make one class. */
function labelOf(type: string, description: string): string {
  return /^response$/i.test(type) && /^\d+$/.test(description) ? `R${description.padStart(3)}` : description || type
}

export function readMarkers(path: string): Marker[] {
  // A recorder that stopped may not have written it at all.
  if (statOf(path).size === 0) return []
  const markers: Marker[] = []
  for (const { section, key, value, line } of entriesOf(path, 'marker')) {
    if (section !== 'markerinfos' || !/^mk\d+$/.test(key)) continue
    const [type = '', description = '', position, size, , stamp = ''] = fieldsOf(value)
    const point = Number(position || NaN) - 1
    const points = Number(size || 1)
    if (![point, points].every((number) => Math.abs(number) < 2 ** 48)) {
      throw new InputError(
        `${path}, line ${line}: a marker needs a type, a description, a position and a size, and its position or size is no number.`,
      )
    }
    const role = ROLES.get(type.toLowerCase()) ?? 'event'
    const label = labelOf(type, description)
    checkEventCount(markers.push({ type, role, label, point: Math.round(point), points, time: timeOf(stamp) }), path)
  }
  return markers
}
