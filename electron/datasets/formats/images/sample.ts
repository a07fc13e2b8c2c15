// Brings one picture to the form of its dataset.
import { InputError } from '#shared/errors'
import { plural } from '#shared/format'
import type { PictureForm } from '#shared/samples/pictures'
import { isColour, type PictureFacts, type Pixels } from '../../pictures/picture'
import { resize } from '../../pictures/resize'
import { turn, turnedSize } from '../../pictures/turning'
import type { FileSample, SampleContext } from '../format'
import { BYTE_WHITE } from './form'

/** ITU-R 601, as Pillow and OpenCV have it. */
const LUMA = [0.299, 0.587, 0.114]
const TWELVE_BITS = 4095

/** The size is as stored, and the values of a pixel lie side by side. */
export type StoredPicture = PictureFacts & Pick<Pixels, 'values'> & Partial<Pick<Pixels, 'step'>>

/** Mid-grey hides neither black ink nor white. Returns false where alpha is the same everywhere, and so shows nothing. */
function putOnGrey({ values, step, channels, white }: PictureFacts & Pixels): boolean {
  let at = channels
  while (at < values.length && values[at] === values[channels]) at += step
  if (at >= values.length || white === null) return false
  for (let start = 0; start < values.length; start += step) {
    const opacity = values[start + channels] / white
    for (let i = start; i < start + channels; i++) {
      values[i] = Math.round(opacity * values[i] + ((1 - opacity) * white) / 2)
    }
  }
  return true
}

function withChannels(path: string, planes: Float32Array[], picture: PictureFacts, form: PictureForm): Float32Array[] {
  if (planes.length === form.channels) return planes
  const [first, green, blue] = planes
  if (planes.length === 1 && form.isColour) return [first, first, first]
  if (form.channels === 1 && isColour(picture)) {
    return [first.map((red, at) => LUMA[0] * red + LUMA[1] * green[at] + LUMA[2] * blue[at])]
  }
  throw new InputError(`${path}: it has ${plural(planes.length, 'channel')}, and the training data ${form.channels}.`)
}

const isWithin = (values: Float32Array, most: number): boolean => values.every((value) => value >= 0 && value <= most)

function rescale(values: Float32Array, own: number | null, { white }: PictureForm): void {
  if (white === null || own === white) return
  const full = own ?? (isWithin(values, 1) ? 1 : white)
  for (let at = 0; at < values.length; at++) values[at] = (values[at] * white) / full
}

function warnOfDarkness(path: string, { findings: { warnings } }: SampleContext): void {
  const code = 'dark-pictures'
  if (warnings.some((warning) => warning.code === code)) return
  const message = `${path} has 16 bits but uses only 12, as from many cameras, so it is nearly black beside pictures of 8 bits. Save all with one depth.`
  warnings.push({ code, message })
}

/** The dataset's pictures must have been surveyed. */
export function pictureSample(path: string, stored: StoredPicture, context: SampleContext): FileSample {
  const form = context.findings.pictures
  if (!form) throw new InputError(`${path} is a picture, unlike the other files.`)
  const picture = { ...stored, step: stored.step ?? stored.channels }
  const { orientation = 1, white } = picture
  if (picture.hasAlpha) {
    const isUsed = putOnGrey(picture)
    context.notes.add(
      isUsed ? 'Transparent parts are put on mid-grey.' : 'An alpha channel that shows nothing is dropped.',
    )
  }
  // Turning comes last, when there is little left to turn.
  const size = turnedSize(form, orientation)
  const planes = withChannels(path, resize(picture, size), picture, form)
  const values = new Float32Array(form.channels * planes[0].length)
  planes.forEach((plane, channel) => {
    values.set(turn({ values: plane, ...size }, orientation).values, channel * plane.length)
  })
  if (form.white === BYTE_WHITE && white === 2 ** 16 - 1 && isWithin(values, TWELVE_BITS)) warnOfDarkness(path, context)
  rescale(values, white, form)
  return { values, channels: form.channels, image: [form.height, form.width] }
}
