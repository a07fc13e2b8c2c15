// Writes predictions in the format, and on the grid, of the volumes that they are of.
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { InputError } from '#shared/errors'
import type { DataSource } from '#shared/experiment/schema'
import type { Conventions } from '#shared/samples/dataset'
import type { Legend } from '#shared/samples/legend'
import { listOrRefuse } from './convert'
import { writtenExtension } from './formats'
import type { VolumeFile, Written } from './formats/format'
import { ARRAYS } from './formats/writing'
import type { Listed } from './listing'
import { withCase } from './open-case'
import { storedVolume } from './stored'
import type { Plan } from './targets'
import type { Volume } from './volume'

function typeFor(plan: Plan | undefined): Written['type'] {
  if (!plan || plan.kind === 'values') return 'float32'
  const values = plan.target === 'classes' ? plan.classes.map(Number) : []
  const fits = (most: number): boolean => values.every((value) => value >= 0 && value <= most)
  const wider = fits(65_535) ? 'uint16' : 'float32'
  return fits(255) ? 'uint8' : wider
}

/** Without a plan, it is of probabilities. A PNG holds neither fractions nor any number of channels, so those go into a TIFF. */
export function predictionName({ name, images }: Listed, plan: Plan | undefined, suffix = ''): string {
  const usual = writtenExtension(images[0])
  const suitsPng = plan?.kind === 'one' && typeFor(plan) !== 'float32'
  const extension = usual === '.png' && !suitsPng ? '.tif' : usual
  return `${name.replace(/^(\.\.\/)+/, '').replaceAll('/', '_')}${suffix}_predictions${extension}`
}

/** As greys, 0 and 1 would both look black. */
const OF_OBJECTS: Legend = { style: 'palette', entries: [{ colour: 0xffffff, value: 1 }] }

function legendFor(plan: Plan | undefined, ofMasks: Legend | undefined): Legend | undefined {
  if (plan?.kind !== 'one') return undefined
  return plan.target === 'classes' ? ofMasks : OF_OBJECTS
}

/** With a plan, the volume is what was decided, and classes get the values, or the colours, that the masks give them. */
export async function writeLike(
  like: VolumeFile,
  path: string,
  volume: Volume,
  plan?: Plan,
  legend?: Legend,
): Promise<void> {
  const values = plan?.target === 'classes' ? plan.classes.map(Number) : undefined
  const type = typeFor(plan)
  const [, height, width] = volume.size
  await like.writeLike(path, {
    channels: volume.channels,
    type,
    legend: legendFor(plan, legend),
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
  /** How the training data was read. */
  like: Conventions | undefined
  /** A new folder. */
  folder: string
  masks: { name: string; path: string; suffix: string }[]
}

export async function writeMasks({ source, plan, like, folder, masks }: MasksRequest): Promise<null> {
  const cases = new Map(listOrRefuse(source).cases.map((listed) => [listed.name, listed]))
  mkdirSync(folder, { recursive: true })
  for (const { name, path, suffix } of masks) {
    const listed = cases.get(name)
    const volume = storedVolume(path)
    if (!listed) throw new InputError(`${source.path} no longer has the volume ${name}.`)
    await withCase(
      listed,
      { ...source, unlabelled: true },
      { orientation: like?.orientation, scratch: folder },
      ({ images: [image] }) => {
        if (image.size.join() !== volume.size.join()) {
          throw new InputError(`${image.place} is no longer of the size that the run saw.`)
        }
        return writeLike(image, join(folder, predictionName(listed, plan, suffix)), volume, plan, like?.legend)
      },
    )
  }
  return null
}
