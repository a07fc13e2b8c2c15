// nnU-Net's regions: sets of labels, which may overlap, that are learnt and scored in the place of single labels.
import { InputError } from '#shared/errors'
import type { VolumeFile, Voxels } from '../formats/format'
import type { Described } from './listed'

/** The mask with a channel for each region. An ignored voxel keeps its value in all. */
export function inRegions(mask: VolumeFile, described: Described | undefined): VolumeFile {
  if (!described?.regions) return mask
  const { regions, ignore, known = [], path } = described
  if (mask.channels > 1) {
    throw new InputError(`${mask.place}: it has several channels, but ${path} has regions of labels.`)
  }
  async function* planes(): AsyncGenerator<Voxels> {
    for (const region of regions) {
      const codes = new Map(known.map((value) => [value, value === ignore ? value : Number(region.includes(value))]))
      const codeOf = (value: number): number => {
        const code = codes.get(value)
        if (code === undefined) {
          throw new InputError(`${mask.place}: it has the value ${value}, which ${path} does not list.`)
        }
        return code
      }
      for await (const plane of mask.planes()) yield plane.map(codeOf)
    }
  }
  return { ...mask, channels: regions.length, planes }
}
