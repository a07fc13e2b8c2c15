// Writes predictions in the format, and on the grid, of the volumes that they are of.
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { InputError } from '#shared/errors'
import type { DataSource } from '#shared/experiment/schema'
import { listOrRefuse } from './convert'
import { writtenExtension } from './formats'
import type { VolumeFile, Written } from './formats/format'
import { ARRAYS } from './formats/writing'
import type { Listed } from './listing'
import { withCase } from './open-case'
import { storedVolume } from './stored'
import type { Plan } from './targets'
import type { Volume } from './volume'

export const predictionName = ({ name, images }: Listed, suffix = ''): string =>
  `${name.replace(/^(\.\.\/)+/, '').replaceAll('/', '_')}${suffix}_predictions${writtenExtension(images[0])}`

/** With a plan, the volume is what was decided, and classes get the values that the masks give them. */
export async function writeLike(like: VolumeFile, path: string, volume: Volume, plan?: Plan): Promise<void> {
  const values = plan?.target === 'classes' ? plan.classes.map(Number) : undefined
  const fits = (most: number): boolean =>
    plan !== undefined && plan.kind !== 'values' && (values ?? []).every((value) => value >= 0 && value <= most)
  const wider = fits(65_535) ? 'uint16' : 'float32'
  const type: Written['type'] = fits(255) ? 'uint8' : wider
  const [, height, width] = volume.size
  await like.writeLike(path, {
    channels: volume.channels,
    type,
    plane(channel, depth) {
      const own = volume
        .read([depth, 0, 0], [1, height, width])
        .subarray(channel * height * width, (channel + 1) * height * width)
      return new ARRAYS[type](values ? own.map((code) => values[code]) : own)
    },
  })
}

export interface MasksRequest {
  source: DataSource
  plan: Plan
  /** That of the masks. */
  orientation: string | null | undefined
  /** A new folder. */
  folder: string
  masks: { name: string; path: string; suffix: string }[]
}

export async function writeMasks({ source, plan, orientation, folder, masks }: MasksRequest): Promise<null> {
  const cases = new Map(listOrRefuse(source).cases.map((listed) => [listed.name, listed]))
  mkdirSync(folder, { recursive: true })
  for (const { name, path, suffix } of masks) {
    const listed = cases.get(name)
    const volume = storedVolume(path)
    if (!listed) throw new InputError(`${source.path} no longer has the volume ${name}.`)
    await withCase(listed, { ...source, unlabelled: true }, { orientation, scratch: folder }, ({ images: [like] }) => {
      if (like.size.join() !== volume.size.join()) {
        throw new InputError(`${like.place} is no longer of the size that the run saw.`)
      }
      return writeLike(like, join(folder, predictionName(listed, suffix)), volume, plan)
    })
  }
  return null
}
