// OME-TIFF's description of a stack, in XML.
import sax from 'sax'
import { InputError } from '#shared/errors'
import { millimetresIn, spacingFrom } from '../geometry'
import { checkAxes, lengthOf, type Axis, type Stack } from './stack'

type Attributes = Partial<Record<string, string>>

const MOST = { depth: 1000, slips: 100_000 }

interface Elements {
  pixels: Attributes[]
  tiffData: Attributes[]
  /** One for each file that holds planes. */
  uuids: Set<string>
}

/** As a stream, since a description may have an element for each of a million planes. */
function elementsOf(path: string, xml: string): Elements {
  const found: Elements = { pixels: [], tiffData: [], uuids: new Set() }
  const parser = sax.parser(true)
  let open = ''
  let depth = 0
  let slips = 0
  parser.onopentag = ({ name, attributes }) => {
    if (++depth > MOST.depth) throw new Error('Its elements are nested too deeply.')
    open = name.slice(name.indexOf(':') + 1)
    if (open === 'Pixels') found.pixels.push(attributes as Attributes)
    if (open === 'TiffData') found.tiffData.push(attributes as Attributes)
  }
  parser.onclosetag = () => {
    open = ''
    depth--
  }
  parser.ontext = (text) => open === 'UUID' && found.uuids.add(text.trim())
  // A slip elsewhere in the XML is no reason to refuse a volume. What is needed is checked afterwards.
  parser.onerror = (error) => {
    if (++slips > MOST.slips) throw error
    parser.resume()
  }
  try {
    // After a bare "&", as in the name "H&E", the parser would miss the closing quote.
    parser.write(xml.replace(/&(?!#?\w{1,8};)/g, '&amp;'))
  } catch (error) {
    throw new InputError(`${path}: its OME description is damaged, at line ${parser.line + 1} of the XML.`, {
      cause: error,
    })
  }
  return found
}

/** Does not parse, so that a damaged description is refused and not taken for that of a plain stack. */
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
  const { pixels: images, tiffData: runs, uuids } = elementsOf(path, xml)
  if (images.length === 0) throw new InputError(`${path}: its OME description is in another file, or is damaged.`)
  if (images.length > 1) throw new InputError(`${path}: it holds ${images.length} images. Save each as a file.`)
  if (uuids.size > 1) {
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

  const order = runs.length > 0 && lengthOf(axes) === pages ? orderOf(path, runs, axes, pages) : undefined
  return { axes: [...axes, ['S', samples]], spacing, notes, order }
}
