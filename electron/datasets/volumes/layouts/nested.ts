// Pairs images and masks at any depth, whose paths are the same but for words such as image and mask.
import { readdirSync } from 'node:fs'
import { join, relative, sep } from 'node:path'
import { groupBy } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { listSome, plural } from '#shared/format'
import { reading } from '../../../files/disk'
import { notePooledParts } from '../../formats/images/parts'
import { compareNames } from '../../names'
import type { Listed, VolumeListing } from './listed'
import { isVolume, volumesAmong, withoutExtension } from './names'

const IMAGE_WORD = /^((jpe?g|png)?images?|imgs?|imaging|originals?|inputs?|raws?|volumes?)$/
const MASK_WORD = /^(masks?|labels?|segs?|segm|segmentations?|segmentationclass|annotations?|gt)$/
const DEEPEST = 5
/** A tree is given up once this many of its folders have had no image. */
const BARREN_FOLDERS = 200
/** Of the masks and of the images. With fewer in pairs, the names agree by chance. */
const LEAST_PAIRED = { masks: 1 / 2, images: 1 / 3 }

interface Found {
  path: string
  name: string
  /** The same for an image and its mask. */
  key: string
  isMask: boolean
}

/** Links to folders are not followed. */
function volumesUnder(root: string): string[] {
  const found: string[] = []
  let visited = 0
  function visit(folder: string, depth: number): void {
    if (found.length === 0 && visited++ >= BARREN_FOLDERS) return
    const entries = reading(folder, () => readdirSync(folder, { withFileTypes: true }))
      .filter((entry) => (entry.isDirectory() ? depth < DEEPEST : isVolume(entry.name)))
      .filter(({ name }) => !/^\.|^__MACOSX$|^lost\+found$/.test(name))
    for (const entry of entries.sort((a, b) => compareNames(a.name, b.name))) {
      if (entry.isDirectory()) visit(join(folder, entry.name), depth + 1)
      else found.push(join(folder, entry.name))
    }
  }
  visit(root, 0)
  return found
}

const wordsIn = (name: string): string[] =>
  name
    .toLowerCase()
    .replace(/ground[-_ ]?truths?/, 'gt')
    .match(/\p{L}+|\p{N}+/gu) ?? []

function describe(root: string, path: string): Found {
  const parts = withoutExtension(relative(root, path)).split(sep)
  const words = parts.map(wordsIn)
  const rests = words.map((own) => own.filter((word) => !IMAGE_WORD.test(word) && !MASK_WORD.test(word)).join(' '))
  return {
    path,
    name: parts.filter((_, level) => rests[level] || level === parts.length - 1).join('/'),
    key: rests.filter(Boolean).join('/'),
    isMask: words.flat().some((word) => MASK_WORD.test(word)),
  }
}

function onlyOf(rivals: readonly Found[]): Found {
  if (rivals.length === 1) return rivals[0]
  throw new InputError(
    `${rivals[0].path} and ${rivals[1].path} could each be meant. Remove one, or list them in a manifest.`,
  )
}

/** Undefined unless masks evidently go with the images. `areMasksOptional` is for data to predict. */
export function listNested(root: string, areMasksOptional: boolean): VolumeListing | undefined {
  const found = volumesUnder(root).map((path) => describe(root, path))
  const named = groupBy(
    found.filter(({ isMask }) => isMask),
    ({ key }) => key,
  )
  if (named.size === 0 && !areMasksOptional) return undefined
  const candidates = found.filter(({ isMask }) => !isMask)
  const kept = new Set(volumesAmong(candidates.map(({ path }) => path)))
  const images = groupBy(
    candidates.filter(({ path }) => kept.has(path)),
    ({ key }) => key,
  )
  const pairs = [...images.keys()].filter((key) => named.has(key)).length
  const areEvident = pairs >= Math.max(1, LEAST_PAIRED.masks * named.size, LEAST_PAIRED.images * images.size)
  if (!areEvident && !areMasksOptional) return undefined

  const cases: Listed[] = []
  const bare: string[] = []
  for (const [key, own] of images) {
    const masks = named.get(key)
    const [{ name }] = own
    if (masks || areMasksOptional) cases.push({ name, images: [onlyOf(own).path], mask: masks && onlyOf(masks).path })
    else bare.push(name)
  }
  const leftOut = `${plural(bare.length, 'image has', 'images have')} no mask, so training leaves out ${listSome(bare)}.`
  return {
    cases,
    strays: [...named].flatMap(([key, own]) => (images.has(key) ? [] : own.map(({ path }) => path))),
    notes: [...notePooledParts(cases), ...(bare.length > 0 ? [leftOut] : [])],
  }
}
