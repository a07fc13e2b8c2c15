// What Foldwise keeps of a DICOM file's header. None of it says who the patient is.
import type { DataSet } from 'dicom-parser'
import { InputError } from '#shared/errors'
import { formatCount } from '#shared/format'
import { framesOf, numbersIn, type Frame } from './frames'
import { DICOM_LIMITS } from './limits'
import { damaged, parseBody, PIXEL_DATA, readMeta, type Body } from './parse'
import { patientKeyOf, unlessIdentifying } from './patient'

export interface DicomImage extends Body {
  /** Undefined where the file was anonymised so that it does not tell. */
  patient: string | undefined
  study: string
  series: string
  seriesNumber: number | undefined
  /** The modality and the series' description. Only for a list to choose from. */
  description: string
  instance: number | undefined
  /** The words of ImageType, such as ORIGINAL and LOCALIZER. */
  type: string[]
  rows: number
  columns: number
  samples: number
  bitsAllocated: number
  bitsStored: number
  highBit: number
  isSigned: boolean
  /** Whether each colour has a plane of its own. */
  isPlanar: boolean
  photometric: string
  hasModalityTable: boolean
  /** In the body. Compressed pixels have no length. */
  pixels: { offset: number; length: number | undefined; isWords: boolean }
  frames: Frame[]
}

/** Masks in forms that are not read. */
export type Contours = 'RTSTRUCT' | 'SEG'

const STORAGE = '1.2.840.10008.5.1.4.1.1.'
/** DICOMDIR; then waveforms, presentation states, raw data, reports, documents, and radiotherapy's plans and doses. */
const NO_IMAGE = /^1\.2\.840\.10008\.(1\.3\.10$|5\.1\.4\.1\.1\.(9\.|11\.|4\.2$|66(\.|$)|67$|88\.|104\.|481\.(?!1$)))/

function contoursOf(kind = ''): Contours | undefined {
  if (kind === `${STORAGE}481.3`) return 'RTSTRUCT'
  return [`${STORAGE}66.4`, `${STORAGE}66.7`].includes(kind) ? 'SEG' : undefined
}

const CONVERSIONS: Record<Contours, string> = {
  RTSTRUCT: 'plastimatch convert --input RTSTRUCT.dcm --referenced-ct SERIES --output-labelmap NAME_mask.nii.gz',
  SEG: 'segimage2itkimage --inputDICOM SEG.dcm --outputDirectory OUT (from dcmqi)',
}

export const unreadContours = (path: string, kind: Contours): InputError =>
  new InputError(
    `${path}: this is a DICOM ${kind}, which Foldwise does not read as a mask. Export it from 3D Slicer as NIfTI or NRRD, or convert it with: ${CONVERSIONS[kind]}`,
  )

function imageOf(body: Body, dataSet: DataSet, size: number): DicomImage {
  const { path } = body
  const short = (tag: string): number | undefined => dataSet.uint16(tag)
  const text = (tag: string): string => dataSet.string(tag)?.slice(0, 128) ?? ''
  const [rows, columns, bitsAllocated] = ['x00280010', 'x00280011', 'x00280100'].map(short)
  if (!rows || !columns || !bitsAllocated) throw damaged(path, 'it does not give the size of its pixels')
  const count = numbersIn(dataSet, 'x00280008')?.[0] || 1
  if (!Number.isInteger(count) || count < 1 || count > Math.min(size / 8, DICOM_LIMITS.frames)) {
    throw new InputError(
      `${path}: it claims ${count} frames. Expected as many as it has room for, up to ${formatCount(DICOM_LIMITS.frames)}.`,
    )
  }
  const bitsStored = Math.min(short('x00280101') || bitsAllocated, bitsAllocated)
  const highBit = short('x00280102') ?? 0
  const { dataOffset, length, hadUndefinedLength, vr } = dataSet.elements[PIXEL_DATA]
  const description = `${text('x00080060')} ${unlessIdentifying(dataSet, text('x0008103e'))}`
  return {
    ...body,
    patient: patientKeyOf(dataSet),
    study: text('x0020000d'),
    series: text('x0020000e'),
    seriesNumber: numbersIn(dataSet, 'x00200011')?.[0],
    description: description.replace(/[^ -~]+/g, '?').trim(),
    instance: numbersIn(dataSet, 'x00200013')?.[0],
    type: text('x00080008').split(/\s*\\\s*/),
    rows,
    columns,
    samples: short('x00280002') || 1,
    bitsAllocated,
    bitsStored,
    highBit: highBit >= bitsStored && highBit < bitsAllocated ? highBit : bitsStored - 1,
    isSigned: short('x00280103') === 1,
    isPlanar: short('x00280006') === 1,
    photometric: text('x00280004'),
    hasModalityTable: 'x00283000' in dataSet.elements,
    pixels: { offset: dataOffset, length: hadUndefinedLength ? undefined : length, isWords: vr === 'OW' },
    frames: framesOf(path, dataSet, count),
  }
}

/** Undefined for a file that is no DICOM, or neither an image nor contours. */
export function readDicom(path: string): DicomImage | Contours | undefined {
  const meta = readMeta(path)
  if (!meta) return undefined
  const { kind: declared, ...body } = meta
  if (NO_IMAGE.test(declared ?? '')) return contoursOf(declared)
  const { dataSet, size } = parseBody(body)
  try {
    const kind = dataSet.string('x00080016') ?? declared ?? ''
    if (NO_IMAGE.test(kind)) return contoursOf(kind)
    if (PIXEL_DATA in dataSet.elements) return imageOf(body, dataSet, size)
    if ('x7fe00008' in dataSet.elements) {
      throw new InputError(`${path}: its pixels are floats, as in a parametric map. Convert it with: dcm2niix FOLDER`)
    }
    if (kind.startsWith(STORAGE) && 'x00280010' in dataSet.elements) throw damaged(path, 'it ends before its pixels')
    return undefined
  } catch (error) {
    // The library throws text where a value lies past the end.
    throw typeof error === 'string' ? damaged(path, 'its header is cut short') : error
  }
}

/** A damaged file is passed over here, and refused when it is read. */
export function peek(path: string): ReturnType<typeof readDicom> {
  try {
    return readDicom(path)
  } catch (error) {
    if (error instanceof InputError) return undefined
    throw error
  }
}

/** By its meta information alone. A damaged file may hold one. */
export function holdsNoImage(path: string): boolean {
  try {
    const meta = readMeta(path)
    return !meta || NO_IMAGE.test(meta.kind ?? '')
  } catch (error) {
    if (error instanceof InputError) return false
    throw error
  }
}

export const isImage = (found: ReturnType<typeof readDicom>): found is DicomImage => typeof found === 'object'

export const isPlaced = ({ frames: [{ position, directions }] }: DicomImage): boolean => Boolean(position && directions)

/** For a file that has to be one. */
export function readImage(path: string): DicomImage {
  const found = readDicom(path)
  if (isImage(found)) return found
  throw found ? unreadContours(path, found) : new InputError(`${path}: this DICOM file holds no image.`)
}
