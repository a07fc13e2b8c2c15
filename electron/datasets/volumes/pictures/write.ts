// Writes a prediction for a picture, as a PNG or a TIFF by the ending of its name.
import { writeFile } from 'node:fs/promises'
import type { Grid } from '#shared/samples/volumes'
import { encodePng } from '../../pictures/write'
import type { Written } from '../formats/format'
import { writeTiff } from '../formats/tiff/writer'
import { writeAside } from '../formats/writing'
import { paletteOf } from './legend'

function pngOf({ size: [, height, width] }: Grid, volume: Written, palette: Uint8Array | undefined): Uint8Array {
  const values = volume.plane(0, 0)
  if (volume.channels > 1 || !(values instanceof Uint8Array || values instanceof Uint16Array)) {
    throw new Error(`A PNG cannot hold ${volume.channels} channels of ${volume.type}.`)
  }
  if (!palette || volume.legend?.style !== 'colour') return encodePng({ values, height, width, palette })
  const colours = new Uint8Array(3 * values.length).map((_, at) => palette[3 * values[Math.floor(at / 3)] + (at % 3)])
  return encodePng({ values: colours, height, width, channels: 3 })
}

export function writePicture(path: string, grid: Grid, volume: Written): Promise<void> {
  const { legend, type } = volume
  const palette = legend && legend.style !== 'grey' && type === 'uint8' ? paletteOf(legend) : undefined
  if (!/\.png$/i.test(path)) return writeTiff(path, grid.size, grid.spacing, volume, palette)
  return writeAside(path, (aside) => writeFile(aside, pngOf(grid, volume, palette)))
}
