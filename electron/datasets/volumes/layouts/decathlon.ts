// The folders of the Medical Segmentation Decathlon and of nnU-Net: imagesTr, labelsTr, imagesTs and a dataset.json.
import { basename, dirname, join } from 'node:path'
import { z } from 'zod'
import { groupBy } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { plural } from '#shared/format'
import type { Triple } from '#shared/samples/volumes'
import { statOf } from '../../../files/disk'
import { findNamedFile } from '../../../files/named'
import { readDatasetJson, readJson, type DatasetJson } from './dataset-json'
import type { Listed, VolumeListing } from './listed'
import { isVolume, pathsIn, stemOf, volumesAmong } from './names'
import { paired } from './pairing'

const CHANNEL = /_\d{4}$/
const IMAGES = /^images(Tr|Ts|Va)$/i

const sidecar = z.object({ spacing: z.tuple([z.number().positive(), z.number().positive(), z.number().positive()]) })

const named = (paths: readonly string[], name: string): string | undefined =>
  paths.find((path) => basename(path).toLowerCase() === name.toLowerCase())

function volumesIn(folder: string | undefined, ending = ''): string[] {
  const all = folder && statOf(folder).isDirectory() ? volumesAmong(pathsIn(folder)) : []
  const own = all.filter((path) => path.endsWith(ending))
  return own.length > 0 ? own : all
}

/** nnU-Net keeps the voxel size of a TIFF stack in a file of its case's name. */
function spacingIn(path: string): Triple {
  const spacing = sidecar.safeParse(readJson(path)).data?.spacing
  if (!spacing) throw new InputError(`${path}: expected a voxel size, as in {"spacing": [2, 0.5, 0.5]}.`)
  return spacing
}

/** As nnU-Net names them: CASE_0000, CASE_0001 and so on, and CASE for the mask. Undefined if they are not. */
function byChannel(images: readonly string[], labels: readonly string[]): VolumeListing | undefined {
  const masks = new Map(labels.map((path) => [stemOf(path), path]))
  const stems = images.map(stemOf)
  const areChannels = stems.every((stem) => CHANNEL.test(stem) && !masks.has(stem))
  if (!areChannels || !stems.some((stem) => stem.endsWith('_0000'))) return undefined
  const byCase = groupBy(images, (path) => stemOf(path).replace(CHANNEL, ''))
  const jsons = new Map(pathsIn(dirname(images[0])).map((path) => [basename(path), path]))
  const cases = [...byCase].map(([name, files]): Listed => {
    const lacking = files.findIndex((path, channel) => Number(stemOf(path).slice(-4)) !== channel)
    if (lacking >= 0) {
      throw new InputError(
        `${files[lacking]}: expected the channel ${name}_${String(lacking).padStart(4, '0')} in its place.`,
      )
    }
    const json = /\.tiff?$/i.test(files[0]) ? jsons.get(`${name}.json`) : undefined
    return {
      name,
      images: files,
      mask: masks.get(name),
      ...(json && { sidecar: { path: json, spacing: spacingIn(json) } }),
    }
  })
  return { cases, strays: [...masks].flatMap(([name, path]) => (byCase.has(name) ? [] : path)) }
}

/** Undefined unless every file is there: nnU-Net 1 lists names that no file has, and people copy a part of a dataset. */
function asListed({ described: { path }, listed }: DatasetJson): Listed[] | undefined {
  const cases: Listed[] = []
  const seen = new Set<string>()
  for (const { name: given, images, label } of listed) {
    const [mask, ...files] = [label, ...images].map((file) => findNamedFile(path, file))
    if (!mask || !isVolume(mask) || !files.every((file): file is string => file !== undefined && isVolume(file))) {
      return undefined
    }
    const name =
      given?.replace(/[^\p{L}\p{N}_.-]+/gu, '_') ?? stemOf(files[0]).replace(/_0000$/, files.length > 1 ? '' : '$&')
    if (seen.has(name)) throw new InputError(`${path}: it lists two volumes that are named ${name}.`)
    seen.add(name)
    cases.push({ name, images: files, mask })
  }
  return cases.length > 0 ? cases : undefined
}

function notesOn(paths: readonly string[], unlisted: number): string[] {
  const tests = volumesIn(named(paths, 'imagesTs')).length
  return [
    ...(tests > 0 ? [`imagesTs has ${plural(tests, 'file')} to predict, which training leaves alone.`] : []),
    ...(unlisted > 0
      ? [`imagesTr has ${plural(unlisted, 'file')} that dataset.json does not list, and that training leaves alone.`]
      : []),
  ]
}

/** Without imagesTr, a dataset.json is only one of these if it reads as one. */
function describedBy(path: string | undefined, isEvident: boolean): DatasetJson | undefined {
  try {
    return path === undefined ? undefined : readDatasetJson(path)
  } catch (error) {
    if (isEvident || !(error instanceof InputError)) throw error
    return undefined
  }
}

/** `folder` is the dataset's, or one of its folders of images. Undefined for any other layout. */
export function listDecathlon(folder: string): VolumeListing | undefined {
  const set = IMAGES.exec(basename(folder))?.[1]
  const paths = pathsIn(set ? join(folder, '..') : folder)
  const imageFolder = set ? folder : named(paths, 'imagesTr')
  const json = describedBy(named(paths, 'dataset.json'), imageFolder !== undefined)
  const images = volumesIn(imageFolder, json?.ending)
  const listed = json && !set ? asListed(json) : undefined
  if (!listed && images.length === 0) return undefined
  const masks = volumesIn(named(paths, `labels${set ?? 'Tr'}`), json?.ending)
  if (!json && !set && masks.length === 0) return undefined
  const weights = set ? [] : volumesIn(named(paths, 'weights'))
  const listing = listed
    ? { cases: listed, strays: [] }
    : ((weights.length === 0 ? byChannel(images, masks) : undefined) ?? paired({ images, masks, weights }))
  const used = new Set(listing.cases.flatMap((own) => own.images))
  const described = json?.described
  return {
    ...listing,
    cases: listing.cases.map((own) => ({ ...own, described })),
    notes: set ? [] : notesOn(paths, images.filter((path) => !used.has(path)).length),
  }
}
