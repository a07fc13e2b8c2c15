// Which of the series among some DICOM files is the volume.
import { groupBy, range } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { listSome, quote } from '#shared/format'
import { describeSize, triple, type Triple } from '#shared/samples/volumes'
import type { Opening, VolumeFile } from '../format'
import { dot, lengthOf, minus } from '../geometry'
import { isPlaced, type DicomImage } from './header'
import { stackOf, type Slice } from './stack'

export interface Series {
  /** Its number, with a letter if others have that too. */
  name: string
  slices: Slice[]
}

/** Of the angle by which the slices of a stack may differ, a quarter of a degree. */
const LEAST_COSINE = 0.99999
/** A series whose slices point in more ways is no stack, as the views around a projection are not. */
const MOST_DIRECTIONS = 26

const firstOf = ({ slices }: Series): DicomImage => slices[0].image

export const sizeOf = ({ slices }: Pick<Series, 'slices'>): Triple => [
  slices.length,
  slices[0].image.rows,
  slices[0].image.columns,
]

function areParallel({ frame: a }: Slice, { frame: b }: Slice): boolean {
  if (!a.directions || !b.directions) return a.directions === b.directions
  return dot(a.directions[0], b.directions[0]) > LEAST_COSINE && dot(a.directions[1], b.directions[1]) > LEAST_COSINE
}

/** A series may hold several stacks, or a picture of where its slices lie. */
function stacksIn(place: string, images: readonly DicomImage[]): Slice[][] {
  const stacks: Slice[][] = []
  for (const image of images) {
    for (const [index, frame] of image.frames.entries()) {
      const slice = { image, index, frame }
      const own = stacks.find(
        ([first]) =>
          first.image.rows === image.rows && first.image.columns === image.columns && areParallel(first, slice),
      )
      if (own) own.push(slice)
      else if (stacks.length < MOST_DIRECTIONS) stacks.push([slice])
      else return []
    }
  }
  // A stray among slices that lie alike belongs to them, and must not be dropped without a word.
  const [most, stray] = stacks.toSorted((a, b) => b.length - a.length) as [Slice[], Slice[]?]
  const isReference = ({ image }: Slice): boolean => image.type.includes('LOCALIZER') || !isPlaced(image)
  if (stray?.length === 1 && most.length > 1 && !isReference(stray[0]) && isNearlyParallel(most[0], stray[0])) {
    throw new InputError(`${stray[0].image.path}: it has another size or tilt than the other slices of ${place}.`)
  }
  return stacks
}

const isNearlyParallel = ({ frame: a }: Slice, { frame: b }: Slice): boolean =>
  range(2).every((axis) => dot(a.directions?.[axis] ?? [], b.directions?.[axis] ?? []) > 0.9)

function seriesIn(place: string, images: readonly DicomImage[]): Series[] {
  const bySeries = groupBy(images, ({ patient, study, series }) => `${patient} ${study} ${series}`)
  const stacks = [...bySeries.values()].flatMap((own) => stacksIn(place, own))
  const byNumber = groupBy(stacks, ([{ image }]) => image.seriesNumber ?? 0)
  return [...byNumber]
    .sort(([a], [b]) => a - b)
    .flatMap(([number, own]) =>
      own.map((slices, index) => ({ slices, name: own.length > 1 ? `${number}-${index + 1}` : String(number) })),
    )
}

/** Each leaves out series that are seldom meant, unless it would leave none. */
const PREFERENCES: ((series: Series) => boolean)[] = [
  (series) => isPlaced(firstOf(series)),
  (series) =>
    !firstOf(series).type.includes('LOCALIZER') &&
    !/scout|locali[sz]er|topogram|survey|surview/i.test(firstOf(series).description),
  (series) => series.slices.length > 1,
]

const isOriginal = (series: Series): boolean => !firstOf(series).type.includes('DERIVED')

function narrowed(all: readonly Series[], holds: (series: Series) => boolean): readonly Series[] {
  const kept = all.filter(holds)
  return kept.length > 0 ? kept : all
}

type Grid = Pick<VolumeFile, 'size' | 'affine'>

const centreOf = (size: Triple, affine: readonly number[]): Triple =>
  triple((row) => affine[4 * row + 3] + dot(affine.slice(4 * row), size.map((side) => (side - 1) / 2).reverse()))

/** However its axes are ordered and flipped. */
function liesOn(series: Series, mask: Grid): boolean {
  const size = sizeOf(series)
  if (size.toSorted().join() !== mask.size.toSorted().join()) return false
  try {
    const { affine } = stackOf('', series.slices)
    return !affine || !mask.affine || lengthOf(minus(centreOf(size, affine), centreOf(mask.size, mask.affine))) < 1
  } catch (error) {
    if (error instanceof InputError) return false
    throw error
  }
}

function matching(all: readonly Series[], asked: string): readonly Series[] {
  const wanted = asked.trim().toLowerCase()
  const textOf = (series: Series): string => firstOf(series).description.toLowerCase()
  const byNumber = all.filter(({ name }) => name === wanted || name.startsWith(`${wanted}-`))
  if (byNumber.length > 0 || /^\d+$/.test(wanted)) return byNumber
  const byWords = all.filter((series) => wanted.split(/\s+/).every((word) => textOf(series).includes(word)))
  // So that T1 can be chosen beside T1 contrast. The modality comes first.
  return narrowed(byWords, (series) => [textOf(series), textOf(series).replace(/^\S+ /, '')].includes(wanted))
}

function askWhich(place: string, cause: string, among: readonly Series[]): InputError {
  const detailOf = (series: Series): string =>
    [firstOf(series).description, describeSize(sizeOf(series))].filter(Boolean).join(', ')
  // A number may mean another kind of series in the next patient, so a description is offered where it will do.
  const options = among.map((series) => {
    const { description } = firstOf(series)
    const isTelling = description.includes(' ') && matching(among, description).length === 1
    return isTelling
      ? { value: description, detail: `series ${series.name}, ${describeSize(sizeOf(series))}` }
      : { value: series.name, detail: detailOf(series) }
  })
  const listed = listSome(
    among.map((series) => `${series.name} (${detailOf(series)})`),
    12,
  )
  return new InputError(
    `${place}: ${cause}: ${listed}. Choose with data.series, by a number or by words from the description.`,
    { choice: { key: 'data.series', options } },
  )
}

/** `note` says why, if there was a choice. */
export async function chooseSeries(
  place: string,
  images: readonly DicomImage[],
  { series: asked, gridOfMask }: Opening,
): Promise<Series & { note?: string }> {
  const all = seriesIn(place, images)
  if (all.length === 0) throw new InputError(`${place}: its slices point in many directions, so they are no volume.`)
  const named = asked === undefined ? all : matching(all, asked)
  if (named.length === 0) throw askWhich(place, `no series is ${quote(asked ?? '')}. It has`, all)
  if (named.length === 1) return named[0]
  const likely = PREFERENCES.reduce(narrowed, named)
  if (likely.length === 1) return { ...likely[0], note: 'Localisers and single pictures beside a series are not read.' }
  const mask = await gridOfMask?.()
  const fitting = mask ? narrowed(likely, (series) => liesOn(series, mask)) : likely
  if (fitting.length === 1) return { ...fitting[0], note: "Of several series, the one on its mask's grid is read." }
  const originals = narrowed(fitting, isOriginal)
  if (originals.length === 1) {
    return { ...originals[0], note: 'Of several series, the original one is read, and not those derived from it.' }
  }
  throw askWhich(place, `it has ${likely.length} series that could be meant`, likely)
}
