// OME-TIFF's description of a stack. The few attributes that matter are found without parsing all the XML.
import { InputError } from '#shared/errors'
import { millimetresIn, spacingFrom } from '../geometry'
import { checkAxes, lengthOf, type Axis, type Stack } from './stack'

type Attributes = Partial<Record<string, string>>

const unescaped = (text: string): string =>
  text.replace(/&#(x?)([\da-f]{1,4});/gi, (_, hex: string, code: string) =>
    String.fromCharCode(parseInt(code, hex ? 16 : 10)),
  )

function elements(xml: string, name: string): Attributes[] {
  return [...xml.matchAll(new RegExp(`<(?:\\w+:)?${name}(?=[\\s/>])([^<]*)`, 'g'))].map(([, inside]) => {
    const pairs = [...inside.matchAll(/\s(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)')/g)]
    const text = inside.slice(inside.lastIndexOf('>') + 1).trim()
    return { ...Object.fromEntries(pairs.map(([, key, double, single]) => [key, unescaped(double ?? single)])), text }
  })
}

export const isOme = (description: string): boolean => /<(\w+:)?OME[\s>]/.test(description)

/** Each TiffData element places a run of planes on a run of pages. */
function orderOf(path: string, runs: Attributes[], axes: Axis[], pages: number): number[] {
  const order = new Array<number>(pages).fill(-1)
  let placed = 0
  for (const run of runs) {
    const start = axes.reduce((at, [letter, length]) => at * length + Number(run[`First${letter}`] ?? 0), 0)
    const count = Number(run.PlaneCount ?? run.NumPlanes ?? (run.IFD === undefined ? pages : 1))
    for (let i = 0; i < count && start + i < pages && placed++ < pages; i++) order[start + i] = Number(run.IFD ?? 0) + i
  }
  if (new Set(order).size === pages && order.every((page) => page in order && page >= 0)) return order
  throw new InputError(`${path}: its OME description does not give each plane a page.`)
}

export function omeStack(path: string, xml: string, samples: number, pages: number): Stack {
  const images = elements(xml, 'Pixels')
  if (images.length === 0) throw new InputError(`${path}: its OME description is in another file, or is damaged.`)
  if (images.length > 1) throw new InputError(`${path}: it holds ${images.length} images. Save each as a file.`)
  if (new Set(elements(xml, 'UUID').map(({ text }) => text)).size > 1) {
    throw new InputError(`${path}: its planes are spread over several OME-TIFF files. Save them as one.`)
  }
  const [pixels] = images
  const letters = /^XY(ZCT|ZTC|CZT|CTZ|TZC|TCZ)$/.exec(pixels.DimensionOrder ?? '')?.[1]
  if (!letters) throw new InputError(`${path}: its OME description has no valid DimensionOrder.`)
  // SizeC counts the samples of a page too.
  const axes = [...letters]
    .reverse()
    .map((letter): Axis => [letter, Number(pixels[`Size${letter}`]) / (letter === 'C' ? samples : 1)])
  checkAxes(path, axes)
  const spacing = spacingFrom(
    [...'ZYX'].map(
      (axis) => Number(pixels[`PhysicalSize${axis}`]) * millimetresIn(pixels[`PhysicalSize${axis}Unit`] ?? 'um'),
    ),
  )
  const notes = !spacing && pixels.PhysicalSizeX ? ['The voxel size is incomplete or invalid, and is ignored.'] : []
  const runs = elements(xml, 'TiffData')
  const order = runs.length > 0 && lengthOf(axes) === pages ? orderOf(path, runs, axes, pages) : undefined
  return { axes: [...axes, ['S', samples]], spacing, notes, order }
}
