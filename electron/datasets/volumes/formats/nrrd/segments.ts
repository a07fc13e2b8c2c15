// 3D Slicer's .seg.nrrd: segments with names, which lie in several layers where they overlap.
import { range } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { LONGEST_NAME, type VolumeFile, type Voxels } from '../format'
import { channelOf, openRaster, type Raster } from '../raster/raster'
import type { Header } from './header'

interface Segment {
  name: string | undefined
  layer: number
  /** In its layer. Before Slicer 4.11 each segment had a layer to itself, and no value. */
  stored: number | undefined
}

function segmentsOf({ path, pairs }: Header, layers: number): Segment[] {
  const segments: Segment[] = []
  const field = (name: string): string | undefined => pairs.get(`Segment${segments.length}_${name}`)?.trim()
  while (field('ID') ?? field('Name')) {
    const layer = Number(field('Layer') ?? (layers > 1 ? segments.length : 0))
    const stored = field('LabelValue') === undefined ? undefined : Number(field('LabelValue'))
    const isValue = stored === undefined || (Number.isInteger(stored) && stored >= 1 && stored < 2 ** 16)
    if (!range(layers).includes(layer) || !isValue || segments.length === 2 ** 16 - 1) {
      throw new InputError(`${path}: its segment ${segments.length + 1} has a layer or a value that cannot be.`)
    }
    segments.push({ name: field('Name')?.slice(0, LONGEST_NAME), layer, stored })
  }
  return segments
}

/** The file as one mask. Undefined if Slicer did not save it as a segmentation. */
export function segmentation(header: Header, raster: Raster, notes: string[]): Partial<VolumeFile> | undefined {
  const { channels: layers, size, channelAxis } = raster
  const segments = segmentsOf(header, layers)
  if (segments.length === 0 || (layers > 1 && channelAxis > 0)) return undefined
  const areDistinct = new Set(segments.map(({ stored }) => stored ?? 1)).size === segments.length
  const values = segments.map(({ stored = 1 }, index) => (areDistinct ? stored : index + 1))
  const labelNames = Object.fromEntries(segments.flatMap(({ name }, index) => (name ? [[values[index], name]] : [])))
  if (layers === 1) return { labelNames, mayBeCropped: true }

  // For each layer: from a stored value to its segment, counted from 1.
  const tables = range(layers).map(() => new Map<number | undefined, number>())
  segments.forEach(({ layer, stored }, index) => tables[layer].set(stored, index + 1))
  const rows = openRaster({ ...raster, channels: 1, size: [size[0], size[1], size[2] * layers] })
  async function* planes(): AsyncGenerator<Voxels> {
    for await (const slab of rows.planes()) {
      const latest = new Uint16Array(size[1] * size[2])
      tables.forEach((table, layer) =>
        channelOf(slab, layer, layers).forEach((value, at) => {
          if (value !== 0) latest[at] = Math.max(latest[at], table.get(value) ?? table.get(undefined) ?? 0)
        }),
      )
      yield latest.map((segment) => segment && values[segment - 1])
    }
  }
  notes.push("Where Slicer's segments overlap, the later one counts.")
  return { labelNames, mayBeCropped: true, channels: 1, planes }
}
