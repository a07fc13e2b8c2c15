// A slice as pixels, with a mask or the errors laid over it.
import { colourOf } from '#shared/palette'
import { UNMARKED, type Slice } from '#shared/samples/volumes'
import { fromBase64 } from '../../composables/display'

export type Overlay = 'none' | 'truth' | 'predicted' | 'errors'

export const ERRORS = { Missed: colourOf(4), Added: colourOf(5), 'Another class': colourOf(3) }
const IGNORED = '#888888'
const FILL = 0.35
const EDGE = 0.9

const partsOf = (colour: string): number[] => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16))

function errorAt(truth: number, predicted: number): string | undefined {
  if (truth === UNMARKED) return IGNORED
  if (truth === predicted) return undefined
  if (predicted === 0) return ERRORS.Missed
  return truth === 0 ? ERRORS.Added : ERRORS['Another class']
}

function tintOf(mark: number): string | undefined {
  if (mark === UNMARKED) return IGNORED
  return mark > 0 ? colourOf(mark) : undefined
}

/** Marks count from 1, which skips the palette's dark blue: it is hard to see on a scan. */
export function pixelsOf(slice: Slice, overlay: Overlay): ImageData {
  const [image, truth, predicted] = [slice.image, slice.truth, slice.predicted].map(fromBase64)
  const [green, blue] = slice.greenAndBlue?.map(fromBase64) ?? [image, image]
  const own = overlay === 'predicted' ? predicted : truth
  const pixels = new ImageData(slice.columns, slice.rows)
  const { columns } = slice
  const isLaid = overlay !== 'none' && own.length > 0
  const parts = new Map<string, number[]>()
  image.forEach((red, at) => {
    let colour = [red, green[at], blue[at]]
    if (isLaid && slice.hasValues) colour.fill(overlay === 'errors' ? 4 * Math.abs(truth[at] - predicted[at]) : own[at])
    else if (isLaid) {
      const mark = own[at]
      const tint = overlay === 'errors' ? errorAt(mark, predicted[at]) : tintOf(mark)
      if (tint) {
        const isEdge = [at - 1, at + 1, at - columns, at + columns].some((other) => (own.at(other) ?? mark) !== mark)
        const share = overlay === 'errors' || (isEdge && columns > 64) ? EDGE : FILL
        if (!parts.has(tint)) parts.set(tint, partsOf(tint))
        colour = (parts.get(tint) ?? colour).map((part, index) => colour[index] + share * (part - colour[index]))
      }
    }
    pixels.data.set([...colour, 255], 4 * at)
  })
  return pixels
}
