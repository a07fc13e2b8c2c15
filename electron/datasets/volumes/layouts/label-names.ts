// What a dataset.json, or the masks' own headers, call the labels and channels.
import { basename } from 'node:path'
import { InputError } from '#shared/errors'
import { listSome, quote } from '#shared/format'
import type { DatasetInfo, Tally } from '#shared/samples/dataset'
import type { VolumeFacts } from '#shared/samples/volumes'
import type { VolumeFile } from '../formats/format'
import type { Described } from './listed'

/** 3D Slicer numbers segments as they are drawn, so one name may get different values in different files. */
export class SegmentNames {
  readonly names: Record<string, string> = {}
  private readonly seen = new Map<string, { value: string; place: string }>()

  add({ place, labelNames = {} }: VolumeFile): void {
    const own = Object.entries(labelNames).filter(([, name]) => !/^Segment_\d+$/.test(name))
    for (const [value, name] of own) {
      const first = this.seen.get(name.toLowerCase()) ?? { value, place }
      if (first.value !== value && first.place !== place) {
        throw new InputError(
          `${place}: the segment ${quote(name)} has the value ${value}, but in ${first.place} it has ${first.value}. In 3D Slicer, export each segmentation as a label map with one colour table.`,
        )
      }
      this.seen.set(name.toLowerCase(), first)
      this.names[value] ??= name
    }
  }
}

interface Named extends Pick<DatasetInfo, 'notes' | 'warnings' | 'channelNames'> {
  facts: Pick<VolumeFacts, 'labelNames' | 'ignore'>
}

export function namesFrom(
  described: Described | undefined,
  segments: SegmentNames,
  channels: number,
  classes: readonly Tally[],
): Named {
  const { labelNames = segments.names, channelNames = [], ignore, regions, known, path = '' } = described ?? {}
  const file = basename(path)
  const names = Object.entries(labelNames)
  const named: Named = { notes: [], warnings: [], facts: { ...(ignore !== undefined && { ignore }) } }
  if (names.length > 0 && classes.length > 0) {
    const shown = names.map(([value, name]) => (regions ? quote(name) : `${value} ${quote(name)}`))
    named.facts.labelNames = labelNames
    named.notes.push(
      regions
        ? `The regions of ${file} are learnt and scored in the place of single labels: ${listSome(shown, 8)}.`
        : `The labels are ${listSome(shown, 8)}.`,
    )
  }
  if (ignore !== undefined) named.notes.push(`${file} marks the value ${ignore} as not annotated.`)
  if (channelNames.length === channels) named.channelNames = channelNames
  else if (channelNames.length > channels) {
    const message = `${file} names ${channelNames.length} channels, but the images have ${channels}.`
    named.warnings.push({ code: 'unread-files', message })
  }
  const unknown = known && !regions ? classes.filter(({ name }) => !known.includes(Number(name))) : []
  if (unknown.length > 0) {
    const message = `The masks have values that ${file} does not list: ${listSome(unknown.map(({ name }) => name))}.`
    named.warnings.push({ code: 'unknown-labels', message })
  }
  return named
}
