// tifffile's description of a stack: JSON with the shape of the array, and perhaps its axes.
import { z } from 'zod'
import { product } from '#shared/arrays'
import { InputError } from '#shared/errors'
import type { Directory } from './directories'
import { calibration } from './imagej'
import type { Page } from './page'
import type { Axis, Stack } from './stack'

const SHAPED = z.object({
  shape: z.array(z.int().positive()).min(2).max(32),
  axes: z.string().optional().catch(undefined),
  truncated: z.boolean().optional().catch(undefined),
  spacing: z.number().optional().catch(undefined),
  unit: z.string().optional().catch(undefined),
})

function parse(description: string): z.infer<typeof SHAPED> | undefined {
  try {
    return SHAPED.parse(JSON.parse(description))
  } catch {
    return undefined
  }
}

/** Names the axes that tifffile was not told about. */
function guess(path: string, axes: Axis[], notes: string[]): void {
  const unnamed = axes.filter(([letter]) => 'QI'.includes(letter))
  const lacking = [...'CZ'].filter((letter) => !axes.some(([named]) => named === letter))
  if (unnamed.length > lacking.length) throw new InputError(`${path}: it has more axes than depth and channels.`)
  unnamed.sort((a, b) => a[1] - b[1]).forEach((axis, at) => (axis[0] = lacking[lacking.length - unnamed.length + at]))
  if (unnamed.length === 2) notes.push(`Its axes have no names, so the one of length ${unnamed[0][1]} is the channels.`)
}

/** Undefined if this is no such description, or covers only the first of many pages. */
export function shapedStack(path: string, first: Directory, page: Page, pages: number): Stack | undefined {
  const shaped = parse(first.text('ImageDescription'))
  if (!shaped) return undefined
  const { shape, axes: letters, unit, spacing: depth } = shaped
  if (pages > 1 && product(shape) === page.height * page.width * page.samples) return undefined
  const axes = shape
    .map((length, at): Axis => [letters?.length === shape.length ? letters[at].toUpperCase() : 'Q', length])
    .filter(([, length]) => length > 1)
  const plane = [page.height, page.width].filter((length) => length > 1)
  const taken = axes.splice(axes.length - plane.length - (page.interleaved > 1 ? 1 : 0), plane.length)
  if (taken.map(([, length]) => length).join() !== plane.join()) {
    throw new InputError(`${path}: the shape in its description, [${shape.join(', ')}], does not fit its pages.`)
  }
  const { spacing, notes } = depth ? calibration(first, { unit, spacing: `${depth}` }) : { spacing: null, notes: [] }
  const last = axes.at(-1)
  if (last?.[0] === 'Q' && page.samples > 1) {
    // tifffile stores an array of 3 or 4 planes as one page in colour.
    if (axes.length === 1 && page.interleaved === 1) notes.push('It has one page, whose colours are taken as depth.')
    else last[0] = 'S'
  }
  guess(path, axes, notes)
  return { axes, spacing, notes, isPacked: shaped.truncated === true && pages === 1 }
}
