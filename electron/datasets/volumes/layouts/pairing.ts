// Pairs images with the masks and weight maps of the same name.
import { basename, dirname } from 'node:path'
import { InputError } from '#shared/errors'
import { listSome } from '#shared/format'
import { statOf } from '../../../files/disk'
import type { Listed, VolumeListing } from './listed'
import { FOLDERS, isVolume, pathsIn, stemOf, SUFFIXES, volumesAmong } from './names'

/** As nnU-Net numbers the files of an image's channels. */
const CHANNEL = /_000\d$/

type Files = Record<keyof typeof FOLDERS, string[]>

export function paired(files: Files): VolumeListing {
  function byKey(part: keyof Files): Map<string, string> {
    const found = new Map<string, string>()
    for (const path of files[part]) {
      const key = stemOf(path).replace(SUFFIXES[part], '').toLowerCase()
      if (found.has(key)) {
        throw new InputError(
          `${path} and ${found.get(key)} have the same name. Remove one, or list them in a manifest.`,
        )
      }
      found.set(key, path)
    }
    return found
  }
  const masks = byKey('masks')
  const weights = byKey('weights')
  const cases = new Map<string, Listed>()
  const images = byKey('images')
  for (const [own, path] of images) {
    const shorter = own.replace(CHANNEL, '')
    const isChannel =
      !masks.has(own) && images.has(`${shorter}_0000`) && (masks.has(shorter) || !images.has(`${shorter}_0009`))
    const key = isChannel && (masks.has(shorter) || masks.size === 0) ? shorter : own
    const listed = cases.get(key) ?? {
      name: stemOf(path).slice(0, key.length),
      images: [],
      mask: masks.get(key),
      weights: weights.get(key),
    }
    listed.images.push(path)
    cases.set(key, listed)
  }
  const strays = [...masks, ...weights].flatMap(([key, path]) => (cases.has(key) ? [] : path))
  return { cases: [...cases.values()], strays }
}

function bySuffix(paths: readonly string[]): Files {
  const [masks, weights] = [SUFFIXES.masks, SUFFIXES.weights].map((suffix) =>
    paths.filter((path) => suffix.test(stemOf(path))),
  )
  const taken = new Set([...masks, ...weights])
  return { images: paths.filter((path) => !taken.has(path)), masks, weights }
}

/** `paths` are all that the folder holds. */
export function pairedIn(folder: string, paths: readonly string[]): VolumeListing {
  function under(part: keyof Files): string[] {
    const found = paths
      .filter((path) => FOLDERS[part].test(basename(path)) && statOf(path).isDirectory())
      .map((path) => volumesAmong(pathsIn(path)))
      .filter(({ length }) => length > 0)
    if (found.length > 1) {
      const names = listSome(found.map(([first]) => `${basename(dirname(first))}/`))
      throw new InputError(
        `${folder}: ${names} could each hold the ${part}. Rename one, or list the files in a manifest.`,
      )
    }
    return found.flat()
  }
  const images = under('images')
  return paired(
    images.length > 0 ? { images, masks: under('masks'), weights: under('weights') } : bySuffix(volumesAmong(paths)),
  )
}

export function listOne(path: string): VolumeListing {
  const beside = bySuffix(pathsIn(dirname(path)).filter(isVolume))
  const stem = stemOf(path).replace(SUFFIXES.images, '').toLowerCase()
  const own = (part: 'masks' | 'weights'): string[] =>
    beside[part].filter((other) => other !== path && stemOf(other).replace(SUFFIXES[part], '').toLowerCase() === stem)
  return paired({ images: [path], masks: own('masks'), weights: own('weights') })
}
