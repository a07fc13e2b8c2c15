// Chooses the size, the channels and the scale that all the pictures of a dataset get. No label has a say in it.
import { median } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { formatCount, plural } from '#shared/format'
import { LIMITS } from '#shared/limits'
import type { PictureForm } from '#shared/samples/pictures'
import { isColour, type PictureFacts } from '../../pictures/picture'
import type { Size } from '../../pictures/turning'
import type { Source } from '../reader'

/** Small pictures of one size were prepared so on purpose. */
const MOST_KEPT_PIXELS = 256 ** 2
/** A network that starts from nothing gains little from more, and a processor can train on it. */
const MOST_CHOSEN_PIXELS = 128 ** 2
/** An enlarged picture is blurred, which a model can see. So only this share is, such as a few thumbnails. */
const ENLARGED_SHARE = 0.1
export const BYTE_WHITE = 255

export interface Seen extends PictureFacts {
  path: string
  name: string
  label?: string
}

export const areaOf = ({ height, width }: Size): number => height * width
export const hasSize = (one: Size, other: Size): boolean => one.height === other.height && one.width === other.width

function usualSize(pictures: readonly Size[]): Size {
  const [first] = pictures
  if (areaOf(first) <= MOST_KEPT_PIXELS && pictures.every((one) => hasSize(one, first))) {
    return { height: first.height, width: first.width }
  }
  const areas = pictures.map(areaOf).sort((a, b) => a - b)
  const area = Math.min(MOST_CHOSEN_PIXELS, areas[Math.floor(ENLARGED_SHARE * areas.length)])
  const shape = Math.exp(median(pictures.map(({ height, width }) => Math.log(width / height))))
  const sideOf = (ratio: number): number => Math.max(1, Math.round(Math.sqrt(area * ratio)))
  return { height: sideOf(1 / shape), width: sideOf(shape) }
}

function channelsOf(pictures: readonly Seen[]): Pick<PictureForm, 'channels' | 'isColour'> {
  const widest = pictures.find(isColour) ?? pictures[0]
  const other = pictures.find(({ channels }) => channels !== widest.channels && !(channels === 1 && isColour(widest)))
  if (other) {
    throw new InputError(
      `${other.path} has ${plural(other.channels, 'channel')}, and ${widest.name} ${widest.channels}. Only grey and colour pictures can be mixed.`,
    )
  }
  return { channels: widest.channels, isColour: isColour(widest) }
}

/** Pictures of one depth keep their values. */
function whiteOf(pictures: readonly Seen[]): number | null {
  const whites = new Set(pictures.flatMap(({ white }) => white ?? []))
  if (whites.size === 0) return null
  return whites.size === 1 ? Math.max(BYTE_WHITE, ...whites) : BYTE_WHITE
}

/** That of the training data, if this is a test set or new data. */
export function givenForm({ like, forModel }: Source): PictureForm | undefined {
  if (like?.pictures || !forModel?.image) return like?.pictures
  const { channels, image } = forModel
  return { height: image[0], width: image[1], channels, isColour: channels === 3, white: BYTE_WHITE }
}

export function formFor(pictures: readonly Seen[], { imageSize }: Source): PictureForm {
  const size = imageSize ? { height: imageSize[0], width: imageSize.at(1) ?? imageSize[0] } : usualSize(pictures)
  const form = { ...size, ...channelsOf(pictures), white: whiteOf(pictures) }
  if (areaOf(form) * form.channels > LIMITS.valuesPerSample) {
    throw new InputError(
      `data.imageSize: ${plural(form.channels, 'channel')} of ${form.height} x ${form.width} are too many. A sample may have up to ${formatCount(LIMITS.valuesPerSample)} values.`,
    )
  }
  return form
}
