// A folder with DICOM files at any depth, as a scanner, a PACS or an archive exports them.
import { basename, join, relative, sep } from 'node:path'
import { groupBy } from '#shared/arrays'
import type { DataSource } from '#shared/experiment/schema'
import { treeUnder, type Tree } from '../formats/dicom/files'
import { keyOf, ownersOf, splitTree, upFrom, type Marked } from './dicom-masks'
import { listStudies, lookLikeSeries } from './dicom-studies'
import type { Listed, Looking, VolumeListing } from './listed'
import { FOLDERS, isVolume, withoutExtension } from './names'
import { listOne } from './pairing'

/** With fewer, DICOM files only lie beside some other data, unless a DICOMDIR says that this is an export. */
const LEAST_SHARE = 0.25

function isMostlyDicom({ dicom, others }: Tree): boolean {
  const names = [...dicom, ...others].map((path) => basename(path).toLowerCase())
  if (names.includes('dataset_description.json')) return false
  return names.includes('dicomdir') || dicom.length >= LEAST_SHARE * names.length
}

/** Among single pictures, a folder of DICOM files that is named mask is a class, unless they are named as the others are. */
function withoutClasses(marked: readonly Marked[], images: readonly string[]): readonly Marked[] {
  if (marked.every(({ path }) => isVolume(path)) || lookLikeSeries(images)) return marked
  const keys = new Set(images.map((path) => keyOf(path, 'images')))
  return marked.filter(({ path, key }) => isVolume(path) || keys.has(key))
}

/** Undefined if it holds none, or only pictures to classify. */
export function listDicom(root: string, source: DataSource, { isGlance }: Looking): VolumeListing | undefined {
  const tree = treeUnder(root)
  if (tree.dicom.length === 0) return undefined
  const { images: all, marked } = splitTree(root, tree)
  const topOf = (path: string): string => relative(root, path).split(sep)[0]
  const own = [...groupBy(all, topOf)].find(
    ([top]) => FOLDERS.images.test(top) && (marked.length > 0 || /tr$/i.test(top)),
  )
  const base = own ? join(root, own[0]) : root
  const images = own?.[1] ?? all
  const { owners, strays } = ownersOf(root, images, withoutClasses(marked, images))
  const beside = owners.size === 0 && images.length > 0 ? listOne(root).cases[0] : undefined
  if (beside?.mask) owners.set(root, { masks: beside.mask, weights: beside.weights })

  const byOwner = groupBy(images, (path) =>
    owners.size > 0 ? [...upFrom(path, root)].find((at) => owners.has(at)) : undefined,
  )
  const bare = byOwner.get(undefined) ?? []
  const cases = [...byOwner].flatMap(([holder, files]): Listed[] => {
    if (holder === undefined) return []
    const name = holder.length > base.length ? relative(base, holder).replaceAll(sep, '/') : basename(root)
    const { masks: mask, weights } = owners.get(holder) ?? {}
    return [{ name: withoutExtension(name), images: [holder], files, mask, weights }]
  })
  const masks = marked.map(({ path }) => path)
  if (!isGlance) {
    const studies = listStudies(base, bare)
    return { ...studies, cases: [...cases, ...studies.cases], strays, masks }
  }
  const asksForSamples = source.label !== undefined || source.imageSize !== undefined || source.window !== undefined
  if (cases.length === 0 && (asksForSamples || !isMostlyDicom(tree) || !lookLikeSeries(bare))) return undefined
  // Which of these make a volume is only worked out when they are read.
  const rest = bare.length > 0 ? [{ name: basename(root), images: [root], files: bare }] : []
  return { cases: [...cases, ...rest], strays, masks }
}
