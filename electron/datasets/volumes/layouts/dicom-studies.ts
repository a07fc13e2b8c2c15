// DICOM files without masks: whether they are volumes at all, and which make one.
import { basename, dirname, relative, sep } from 'node:path'
import { groupBy, range } from '#shared/arrays'
import type { InputError } from '#shared/errors'
import { reportProgress } from '../../../process/progress'
import { isImage, isPlaced, peek, readDicom, unreadContours, type DicomImage } from '../formats/dicom/header'
import { upFrom } from './dicom-masks'
import type { Listed, VolumeListing } from './listed'
import { withoutExtension } from './names'

/** Of the folders, and of the files in each. */
const SAMPLED = 6

function someOf<Item>(items: readonly Item[]): Item[] {
  const count = Math.min(SAMPLED, items.length)
  return range(count).map((index) => items[Math.floor((index * items.length) / count)])
}

const isVolumetric = (image: DicomImage): boolean => isPlaced(image) || image.frames.length > 1

const haveSlices = (images: readonly DicomImage[]): boolean =>
  images.some(({ frames }) => frames.length > 1) ||
  [...groupBy(images.filter(isPlaced), ({ series }) => series).values()].some(
    (own) => new Set(own.map(({ frames }) => frames[0].position?.join())).size > 1,
  )

/** False for single pictures, as in a folder for each class. It opens only a few files. */
export function lookLikeSeries(files: readonly string[]): boolean {
  const folders = [...groupBy(files, dirname).values()]
  const found = someOf(folders).map((own) => someOf(own).map(peek))
  const images = found.map((own) => own.filter(isImage))
  if (images.flat().length === 0) return found.flat().some(Boolean)
  if (folders.length === 1) return images[0].some(isVolumetric)
  const isMixed = images.some((own) => new Set(own.map(({ patient }) => patient)).size > 1)
  const hasIndex = files.some((path) => /^dicomdir$/i.test(basename(path)))
  return (hasIndex || !isMixed) && images.some(haveSlices)
}

interface Instance {
  path: string
  study: string
  series: string
  /** What data.series could choose it by. */
  title: string
  isVolumetric: boolean
}

/** Series of one study that no setting could tell apart are volumes of their own. */
function volumesOf(study: Instance[]): Instance[][] {
  const bySeries = [...groupBy(study, ({ series }) => series).values()]
  const areAlike = bySeries.every(([{ title }]) => title === study[0].title)
  return areAlike ? bySeries : [study]
}

function holderOf(root: string, files: readonly string[]): string {
  const holds = (holder: string): boolean => files.every((path) => (path + sep).startsWith(holder + sep))
  return [...upFrom(files[0], root)].find(holds) ?? root
}

/** Each is named by as much of its path as tells it from the others. */
function named(root: string, volumes: readonly string[][]): Listed[] {
  const holders = volumes.map((files) => holderOf(root, files))
  const below = groupBy(
    holders.flatMap((holder) => [...upFrom(holder, root)]),
    (path) => path,
  )
  const uses = new Map<string, number>()
  return volumes.map((files, index) => {
    const holder = holders[index]
    const own = [...upFrom(holder, root)].findLast((path) => below.get(path)?.length === 1) ?? holder
    const name = withoutExtension(relative(root, own).replaceAll(sep, '/')) || basename(root)
    const use = (uses.get(name) ?? 0) + 1
    uses.set(name, use)
    return { name: use > 1 || below.get(own)?.length !== 1 ? `${name}-${use}` : name, images: [holder], files }
  })
}

/** One volume for each study, in which a series has yet to be chosen. It reads every header. */
export function listStudies(root: string, files: readonly string[]): Pick<VolumeListing, 'cases' | 'unreadMasks'> {
  const instances: Instance[] = []
  let unreadMasks: InputError | undefined
  for (const [index, path] of files.entries()) {
    reportProgress('Sorting the DICOM files', index / files.length)
    const found = readDicom(path)
    if (typeof found === 'string') unreadMasks ??= unreadContours(path, found)
    if (!isImage(found)) continue
    const { patient, study, series, seriesNumber, description } = found
    const title = `${seriesNumber} ${description}`
    instances.push({ path, study: `${patient} ${study}`, series, title, isVolumetric: isVolumetric(found) })
  }
  if (instances.length === 0 && unreadMasks) throw unreadMasks
  const slices = instances.filter((instance) => instance.isVolumetric)
  const studies = [...groupBy(slices, ({ study }) => study).values()].flatMap(volumesOf)
  const volumes = slices.length > 0 ? studies : instances.map((instance) => [instance])
  return {
    cases: named(
      root,
      volumes.map((own) => own.map(({ path }) => path)),
    ),
    unreadMasks,
  }
}
