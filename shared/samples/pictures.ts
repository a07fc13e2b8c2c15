// The one form that the pictures of a dataset are brought to, and new ones for its models.
import { z } from 'zod'
import { LIMITS } from '../limits'

const side = z.int().min(1).max(LIMITS.valuesPerSample)

export const pictureFormSchema = z.object({
  height: side,
  width: side,
  channels: z.int().min(1).max(LIMITS.volumeChannels),
  /** Whether the channels are red, green and blue. */
  isColour: z.boolean(),
  /** The value of full brightness. Null where the values are measurements, which are kept as they are. */
  white: z.number().min(1).max(65_535).nullable(),
})

export type PictureForm = z.infer<typeof pictureFormSchema>

function channelStep({ channels, isColour }: PictureForm): string {
  if (isColour) return 'give it as red, green and blue, with a grey picture three times'
  return channels === 1 ? 'make it grey, as 0.299 red + 0.587 green + 0.114 blue' : `give its ${channels} channels`
}

/** For the user of an export. */
export const pictureSteps = (form: PictureForm): string[] => [
  'turn the picture upright as its EXIF says, and put any transparent parts on mid-grey',
  channelStep(form),
  `stretch it to a height of ${form.height} and a width of ${form.width} with an antialiased bilinear filter, as Pillow's Image.resize((${form.width}, ${form.height}), Image.BILINEAR) does`,
  form.white === null ? 'keep its values as stored' : `scale it so that black is 0 and white ${form.white}`,
]

/** For the methods of a report. */
export const pictureMethod = ({ height, width }: PictureForm): string =>
  `images of any other size were resampled to ${height} × ${width} pixels (antialiased bilinear interpolation)`
