// Settles how a dataset's pictures are read. That takes a look at them all, since one mask need not show every class.
import { listSome } from '#shared/format'
import { LIMITS } from '#shared/limits'
import type { Conventions } from '#shared/samples/dataset'
import type { Legend, PictureReading } from '#shared/samples/legend'
import { lookAtPicture, readPicture } from '../../pictures/read'
import { isPicture } from '../formats'
import type { Listed } from '../listing'
import { colourName, coloursOf, gapBetween, greyOf, holdsColours, isGrey, nearestOf, WHITE } from './colours'
import { legendFor } from './legend'
import { hidesStack } from './stacks'
import { classesAmong, GAPS, hasStrays } from './strays'
import { ColourSurvey } from './survey'

export interface Pictures {
  reading: PictureReading
  conventions: Pick<Conventions, 'isColour' | 'legend' | 'areMasksMended'>
  /** The masks have many values that do not come down to classes. */
  hasShades: boolean
  notes: string[]
}

const isFlatPicture = (path: string): boolean => isPicture(path) && !hidesStack(path)

function settleColour(cases: readonly Listed[], like: boolean | undefined): { isColour?: boolean; notes: string[] } {
  const paths = cases.flatMap(({ images }) => (images.length === 1 && isFlatPicture(images[0]) ? images : []))
  const heads = paths.map((path) => lookAtPicture(path))
  if (heads.length === 0 || heads.some(({ channels, isColour }) => channels > 1 && !isColour)) return { notes: [] }
  const isColour = like ?? heads.some((head) => head.isColour)
  const note = isColour
    ? 'Grey images are given three equal channels, like those in colour.'
    : 'Images in colour are turned grey, like those of the training data.'
  return { isColour, notes: heads.some((head) => head.isColour !== isColour) ? [note] : [] }
}

function namesOf(colours: readonly number[]): string[] {
  const sorted = colours.toSorted((a, b) => a - b)
  return sorted.every(isGrey) ? sorted.map((colour) => String(colour & 255)) : sorted.map(colourName)
}

function describeLegend({ style, entries }: Legend): string {
  if (style === 'grey') return 'Some masks mark with 1 and others with 255, so both are taken as 255.'
  const list = listSome(
    entries.map(({ colour, value }) => `${value} for ${colourName(colour)}`),
    12,
  )
  return `The masks' ${style === 'palette' ? 'palette indices are their values' : 'colours are numbered'}: ${list}.`
}

/** JPEG moves a colour a little, so one that is near a known one is that. */
function asKnown(colour: number, like: Legend | undefined): number {
  const known = like?.entries.length
    ? nearestOf(
        like.entries.map((entry) => entry.colour),
        colour,
      )
    : colour
  return gapBetween(known, colour) <= GAPS.near ? known : colour
}

type Masks = Omit<Pictures, 'conventions'> & { areMended?: boolean }

function settleMasks(paths: readonly string[], like: Legend | undefined): Masks {
  const survey = new ColourSurvey()
  let hasJpeg = false
  let hasOneBesideWhite = false
  for (const path of paths) {
    if (!holdsColours(lookAtPicture(path))) continue
    const picture = readPicture(path, { indices: true })
    const colours = coloursOf(picture)
    survey.add(colours)
    hasJpeg ||= picture.kind === 'JPEG'
    hasOneBesideWhite ||= colours.pixels.includes(greyOf(1)) && colours.pixels.includes(WHITE)
  }
  const sightings = survey.finish()
  const needsMending = hasStrays(sightings) || (hasJpeg && sightings.length > 1)
  const classes = needsMending ? classesAmong(sightings)?.map((colour) => asKnown(colour, like)) : undefined
  if (needsMending && !classes) return { reading: {}, hasShades: true, notes: [] }

  const colours = classes ?? sightings.map(({ colour }) => colour)
  const seen = { colours, indices: classes ? null : survey.indices, hasOneBesideWhite }
  const legend = colours.length > LIMITS.voxelClasses ? like : legendFor(seen, like)
  const notes = legend ? [describeLegend(legend)] : []
  const areMended = classes && sightings.some(({ colour }) => !classes.includes(colour))
  if (areMended) {
    notes.unshift(
      `The masks have stray values, as JPEG or antialiasing leaves them. Each is taken as the nearest of ${listSome(namesOf(classes), 12)}. With data.literal they stay.`,
    )
  }
  return { reading: { masks: { legend, classes } }, hasShades: false, areMended, notes }
}

/** `like` says how the training data was read. Under `literal`, masks keep the values that they are stored with. */
export function settlePictures(
  cases: readonly Listed[],
  { literal, like }: { literal?: boolean; like?: Conventions },
): Pictures {
  const { isColour, notes } = settleColour(cases, like?.isColour)
  const paths = cases.flatMap(({ mask }) => (mask && !literal && isFlatPicture(mask) ? mask : []))
  const masks = settleMasks(paths, like?.legend)
  const legend = masks.reading.masks?.legend
  return {
    reading: { ...masks.reading, isColour },
    conventions: {
      ...(isColour !== undefined && { isColour }),
      ...(legend && { legend }),
      ...(masks.areMended && { areMasksMended: true }),
    },
    hasShades: masks.hasShades,
    notes: [...notes, ...(paths.length > 0 ? masks.notes : [])],
  }
}
