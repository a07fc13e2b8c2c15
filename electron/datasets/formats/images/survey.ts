// Looks at the headers of all of a dataset's pictures, settles their form, and says what that does to them.
import { InputError } from '#shared/errors'
import { formatCount, listSome, plural } from '#shared/format'
import type { Warning } from '#shared/samples/dataset'
import type { PictureForm } from '#shared/samples/pictures'
import { reportProgress } from '../../../process/progress'
import { isColour } from '../../pictures/picture'
import { lookAtPicture, PICTURE_EXTENSIONS } from '../../pictures/read'
import type { Size } from '../../pictures/turning'
import { factsOf, readOneFrame } from '../../volumes/formats/dicom/picture'
import { hasExtension, type Surveyed } from '../format'
import type { Findings, Source } from '../reader'
import { areaOf, formFor, givenForm, hasSize, type Seen } from './form'
import { notePooledParts } from './parts'
import { findTelltales } from './telltales'

/** A picture whose shape changes by more than this factor is called stretched. */
const VISIBLE_STRETCH = 1.1

export const DROP_ADVICE = 'To leave out the pictures that cannot be read, set data.missing to drop.'

export const goesOnAfterDamage = ({ forModel, missing }: Source): boolean =>
  forModel !== undefined || missing === 'drop'

/** Names all that cannot be read, so that the user need not find them one by one. */
function lookAtAll(files: readonly Surveyed[], source: Source): Seen[] {
  const seen: Seen[] = []
  const unread: string[] = []
  let first: InputError | undefined
  for (const [index, { path, name, label, folder }] of files.entries()) {
    reportProgress('Looking at the pictures', index / files.length)
    try {
      const facts = hasExtension(path, PICTURE_EXTENSIONS) ? lookAtPicture(path) : factsOf(readOneFrame(path))
      seen.push({ ...facts, path, name, label: label ?? folder })
    } catch (error) {
      if (!(error instanceof InputError)) throw error
      first ??= error
      unread.push(name)
    }
  }
  if (!first || (seen.length > 0 && goesOnAfterDamage(source))) return seen
  const others = unread.length > 1 ? ` Nor can ${listSome(unread.slice(1))} be read.` : ''
  throw new InputError(`${first.message}${others}${seen.length > 0 ? ` ${DROP_ADVICE}` : ''}`, { cause: first })
}

const sizeOf = ({ height, width }: Size): string => `${height} x ${width}`
const are = (pictures: readonly Seen[], kind = ''): string =>
  plural(pictures.length, `${kind}picture is`, `${kind}pictures are`)

function sizeNote(pictures: readonly Seen[], form: PictureForm, isGiven: boolean): string | false {
  const resized = pictures.filter((one) => !hasSize(one, form)).sort((a, b) => areaOf(a) - areaOf(b))
  if (resized.length === 0) return false
  const sizes = new Set([resized[0], resized[resized.length - 1]].map(sizeOf))
  const stretched = resized.filter(
    ({ height, width }) =>
      Math.abs(Math.log((width * form.height) / (height * form.width))) > Math.log(VISIBLE_STRETCH),
  )
  const why = isGiven ? 'as in the training data' : 'data.imageSize'
  const stretching = stretched.length > 0 ? ` That stretches ${formatCount(stretched.length)} of another shape.` : ''
  return `${are(resized)} resized from ${[...sizes].join(' up to ')} to ${sizeOf(form)} (${why}).${stretching}`
}

function notesOn(pictures: readonly Seen[], form: PictureForm, isGiven: boolean): string[] {
  const note = (has: (picture: Seen) => boolean, words: string, kind?: string): string | false => {
    const some = pictures.filter(has)
    return some.length > 0 && `${are(some, kind)} ${words}.`
  }
  return [
    note(({ orientation = 1 }) => orientation > 1, 'turned upright, by EXIF'),
    sizeNote(pictures, form, isGiven),
    note(({ channels }) => channels === 1 && form.isColour, 'read as colour, with three equal channels', 'grey '),
    note((one) => isColour(one) && form.channels === 1, 'made grey, as in the training data', 'colour '),
    note(({ pages = 1 }) => pages > 1, 'read with a channel for each page', 'TIFF '),
    note(
      ({ white }) => white !== null && form.white !== null && white !== form.white,
      `of another depth, and scaled so that white is ${formatCount(form.white ?? 0)}`,
    ),
  ].filter((text) => text !== false)
}

function mixedScales(pictures: readonly Seen[], form: PictureForm): Warning[] {
  const odd = pictures.filter(({ white }) => (white === null) !== (form.white === null))
  if (odd.length === 0) return []
  const names = listSome(odd.map(({ name }) => name))
  const message =
    form.white === null
      ? `The training data has floats or signed numbers, and these pictures do not: ${names}. Their values are taken as they are, and may be on another scale.`
      : `Floats or signed numbers have no fixed white: ${names}. Where all are from 0 to 1, white is taken to be 1. Others are taken as they are, and may be on another scale than the rest.`
  return [{ code: 'picture-scales', message }]
}

/** Sets `findings.pictures`. DICOM images share it, so that a dataset may mix them with the others. */
export function surveyPictures(files: readonly Surveyed[], source: Source, findings: Findings): Partial<Source> {
  const pictures = lookAtAll(files, source)
  const given = givenForm(source)
  if (!given && source.forModel) {
    throw new InputError(`${pictures[0].path} is a picture, and this model takes signals.`)
  }
  const form = given ?? formFor(pictures, source)
  findings.pictures = form
  if (form.isColour) findings.channelNames = ['red', 'green', 'blue']
  if (source.pick && !given) {
    findings.warnings.push({
      code: 'idle-pick',
      message: 'data.pick has no effect on pictures, so every channel is read.',
    })
  }
  if (!source.forModel) findings.notes.push(...notePooledParts(pictures))
  findings.notes.push(...notesOn(pictures, form, given !== undefined))
  findings.warnings.push(...mixedScales(pictures, form), ...(source.forModel ? [] : findTelltales(pictures)))
  return {}
}
