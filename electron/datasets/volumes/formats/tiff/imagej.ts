// ImageJ's description of a stack: lines of key=value.
import { millimetresIn, spacingFrom } from '../geometry'
import type { Directory } from './directories'
import { lengthOf, type Axis, type Stack } from './stack'

/** The resolution tags hold pixels per unit. ImageJ leaves out a depth of 1 unit. */
export function calibration(first: Directory, keys: Partial<Record<string, string>>): Pick<Stack, 'spacing' | 'notes'> {
  const { unit, yunit = unit, zunit = unit, spacing: depth } = keys
  const spacing = spacingFrom([
    Math.abs(Number(depth ?? 1)) * millimetresIn(zunit),
    millimetresIn(yunit) / first.number('YResolution', 1),
    millimetresIn(unit) / first.number('XResolution', 1),
  ])
  if (spacing) return { spacing, notes: depth ? [] : [`No distance between planes is given, so it is 1 ${zunit}.`] }
  return { spacing, notes: depth ? ['The voxel size is invalid or has no known unit, and is ignored.'] : [] }
}

export function imagejStack(description: string, first: Directory, samples: number, pages: number): Stack {
  const lines = description.split('\n').map((line) => line.split('=', 2).map((part) => part.trim()))
  const keys: Partial<Record<string, string>> = Object.fromEntries(lines.map(([key, value]) => [key, value]))
  const { spacing, notes } = calibration(first, keys)
  const [images, channels, frames] = [keys.images ?? pages, keys.channels ?? 1, keys.frames ?? 1].map(Number)
  const lengths = { C: channels, Z: Number(keys.slices ?? images / (channels * frames)), T: frames }
  // This is what tifffile writes when it is not told the axes.
  if (!keys.slices && lengths.Z === 1 && frames === 1 && channels > 1) {
    Object.assign(lengths, { C: 1, Z: channels })
    notes.push(`It has ${channels} channels and no depth, so the channels are taken as depth.`)
  }
  if (keys.cf) notes.push("ImageJ's calibration of the values is not applied.")
  const letters = /z.*c/i.test(keys.order ?? '') ? (['T', 'C', 'Z'] as const) : (['T', 'Z', 'C'] as const)
  const axes = letters.map((letter): Axis => [letter, lengths[letter]])
  return { axes: [...axes, ['S', samples]], spacing, notes, isPacked: pages === 1 && lengthOf(axes) > 1 }
}
