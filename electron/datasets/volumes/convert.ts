// Reads a dataset of volumes once, checks it, and writes it as a cache.
import { createHash } from 'node:crypto'
import { basename } from 'node:path'
import { median, product, sum } from '#shared/arrays'
import { InputError } from '#shared/errors'
import type { DataSource } from '#shared/experiment/schema'
import { listSome, plural } from '#shared/format'
import { LIMITS } from '#shared/limits'
import type { DatasetInfo, Tally, Warning } from '#shared/samples/dataset'
import { describeSpacing, isFlat, nounsFor, spacingsDiffer, triple, type VolumeFacts } from '#shared/samples/volumes'
import { writeWhole } from '../../files/disk'
import { reportProgress } from '../../process/progress'
import { shortHash, writeIndex } from '../cache'
import type { FilteredSource } from '../formats/reader'
import { nameAt, NameColumn } from '../names'
import { duplicates } from '../problems'
import { settleSubjects } from '../subjects'
import { casesPath, type Case } from './cases'
import { convertCase, type Converted } from './convert-case'
import { FORMAT_NAMES, isDicom } from './formats'
import type { VolumeFile } from './formats/format'
import { namesFrom, SegmentNames } from './layouts/label-names'
import { identify } from './layouts/subjects'
import { listVolumes, type Listed, type VolumeListing } from './listing'
import { withCase } from './open-case'
import { orientationOf } from './orientation'
import { findSequence, SEQUENCE_NOTE } from './pictures/neighbours'
import { settlePictures } from './pictures/reading'

type Read = Converted & { maskChannels: number; orientation: string | null }

/** From this many values on, masks that do not share them are taken to number objects. */
const MANY_VALUES = 10
const SHARED_SHARE = 0.8

const namesOf = (cases: readonly Case[]): string => listSome(cases.map(({ name }) => name))

/** A volume that does not say its voxel size takes the one that all the others share. If they share none, images go by their pixels. */
function shareSpacing(cases: readonly Case[], path: string): void {
  const known = cases.flatMap(({ spacing }) => (spacing ? [spacing] : []))
  const unknown = cases.filter(({ spacing }) => !spacing)
  const isUnclear = unknown.length > 0 && known.some((spacing) => spacingsDiffer(spacing, known[0]))
  if (isUnclear && cases.every(isFlat)) {
    for (const own of cases) own.spacing = null
    return
  }
  if (isUnclear) {
    throw new InputError(
      `${path}: no voxel size is given for ${namesOf(unknown)}, and those of the other volumes differ. Give it in the files, or one for all in data.voxelSize.`,
    )
  }
  for (const own of cases) {
    const spacing = own.spacing ?? known.at(0)
    // Formats keep different numbers of digits.
    own.spacing = spacing ? triple((axis) => Number(spacing[axis].toPrecision(5))) : null
  }
}

function talliesOf(cases: readonly Case[]): Tally[] {
  const counts = new Map<number, number>()
  for (const [value, voxels] of cases.flatMap(({ mask }) => mask?.counts ?? [])) {
    counts.set(value, voxels + (counts.get(value) ?? 0))
  }
  return [...counts].sort(([a], [b]) => a - b).map(([value, count]) => ({ name: String(value), count }))
}

function factsOf(all: readonly Read[], values: number): VolumeFacts {
  const cases = all.map(({ facts }) => facts)
  const fewest = cases.reduce((least, { mask }) => Math.min(least, mask?.counts.length ?? Infinity), Infinity)
  const areObjects = values >= MANY_VALUES && (cases.length === 1 || fewest < SHARED_SHARE * values)
  const orientations = new NameColumn()
  for (const { orientation } of all) if (orientation) orientations.push(orientation, orientation)
  function kindOfLabels(): VolumeFacts['labels'] {
    if (all.some(({ hasWholeLabels }) => !hasWholeLabels)) return 'fractions'
    if (values > LIMITS.voxelClasses) return 'many'
    return areObjects ? 'objects' : 'classes'
  }
  return {
    size: triple((axis) => Math.round(median(cases.map(({ size }) => size[axis])))),
    spacing: cases[0].spacing && triple((axis) => median(cases.map(({ spacing }) => spacing?.[axis] ?? 0))),
    orientation:
      orientations
        .finish()
        .tallies.sort((a, b) => b.count - a.count)
        .at(0)?.name ?? null,
    maskChannels: all.find(({ maskChannels }) => maskChannels > 0)?.maskChannels ?? 0,
    labels: kindOfLabels(),
  }
}

function* warningsOf(
  all: readonly Read[],
  facts: VolumeFacts,
  { strays, unread = [] }: VolumeListing,
): Generator<Warning> {
  const those = (holds: (own: Read) => unknown): Case[] => all.filter(holds).map((own) => own.facts)
  const { whole, point } = nounsFor(isFlat(facts))
  const found = {
    'orientations-differ': [
      those(({ orientation }) => orientation && orientation !== facts.orientation),
      `are not stored as ${facts.orientation}, as most are, and under data.literal are not turned`,
    ],
    'flat-samples': [those((own) => own.facts.levels.every(({ sd }) => sd === 0)), 'are constant'],
    'empty-masks': [those(({ facts: { mask } }) => mask?.least === 0 && mask.most === 0), 'have a mask that is all 0'],
    'weights-missing': [
      all.some((own) => own.facts.hasWeights) ? those((own) => !own.facts.hasWeights) : [],
      `have no weight map, so their ${point}s weigh 1`,
    ],
  } as const
  for (const [code, [affected, words]] of Object.entries(found)) {
    if (affected.length > 0) yield { code, message: `These ${whole}s ${words}: ${namesOf(affected)}.` }
  }
  if (!facts.spacing && !isFlat(facts)) {
    yield {
      code: 'voxel-size-unknown',
      message: 'The files give no voxel size, so distances count a voxel as 1 mm. Set data.voxelSize.',
    }
  }
  if (strays.length > 0) {
    yield {
      code: 'unread-files',
      message: `Not read, since no image has their name: ${listSome(strays.map((path) => basename(path)))}.`,
    }
  }
  if (unread.length > 0) {
    yield {
      code: 'unread-files',
      message: `Not read: the volumes of the manifest's column ${listSome(unread)}. Channels are named image1, image2 and so on.`,
    }
  }
}

const NOT_FOR_VOLUMES = [
  'window',
  'rate',
  'pick',
  'annotations',
  'labelMap',
  'missing',
  'lengths',
  'length',
  'channels',
  'ignore',
] as const

export function listOrRefuse(source: DataSource): VolumeListing {
  const listing = listVolumes(source.path, source)
  if (!listing) throw new InputError(`${source.path} holds no volumes. They may be ${FORMAT_NAMES} files.`)
  const idle = NOT_FOR_VOLUMES.find((key) => source[key] !== undefined)
  if (idle) {
    throw new InputError(
      `${source.path} holds volumes, and data.${idle} is for signals.${idle === 'ignore' ? ' A label is ignored with segment.ignore.' : ''}`,
    )
  }
  if (source.series !== undefined && !listing.cases.some(({ images }) => isDicom(images[0]))) {
    throw new InputError(`${source.path} holds no DICOM series, which data.series is for.`)
  }
  return listing
}

function maskAdvice({ name, images: [image] }: Listed): string {
  const beside = `beside it as ${basename(name)}_mask`
  if (isDicom(image)) return `Put a NIfTI, NRRD or MetaImage file ${beside}, or in its folder as mask.`
  return `Put one of the same name in labels/, ${beside}, or in the HDF5 array label.`
}

/** `source.path` is absolute. */
export async function convertVolumes(
  { like, ...source }: FilteredSource,
  folder: string,
): Promise<Omit<DatasetInfo, 'name' | 'source' | 'testSibling'>> {
  const listing = listOrRefuse(source)
  const pictures = settlePictures(listing.cases, { literal: source.literal, like })
  const notes = new Set([...(listing.notes ?? []), ...pictures.notes])
  const all: Read[] = []
  const patients: VolumeFile['patient'][] = []
  const segments = new SegmentNames()
  const expectsMasks = listing.strays.length > 0 || listing.cases.some(({ mask }) => mask)
  /** Data without any masks can still be looked at. */
  let lack: string | undefined
  // That of the first volume which has one.
  let orientation = like?.orientation
  for (const [sample, listed] of listing.cases.entries()) {
    reportProgress('Reading the dataset', sample / listing.cases.length)
    await withCase(listed, source, { orientation, scratch: folder, pictures: pictures.reading }, async (opened) => {
      const { images, mask, weights } = opened
      const masked = all.find(({ maskChannels }) => maskChannels > 0)
      if (!mask && !source.unlabelled) {
        if (listing.unreadMasks) throw listing.unreadMasks
        lack ??= `${images[0].place} has no mask. ${maskAdvice(listed)}`
      }
      if (lack && (expectsMasks || mask || masked)) throw new InputError(lack)
      if (mask) segments.add(mask)
      patients.push(images[0].patient)
      for (const [file, count, other, expected] of [
        [images[0], sum(images.map(({ channels }) => channels)), all.at(0), all.at(0)?.facts.levels.length],
        [mask, mask?.channels, masked, masked?.maskChannels],
      ] as const) {
        if (file && other && count !== expected) {
          throw new InputError(
            `${file.place} has ${plural(count ?? 0, 'channel')}, but that of ${other.facts.name} has ${expected}.`,
          )
        }
      }
      for (const note of [...images, mask, weights].flatMap((file) => file?.notes ?? [])) notes.add(note)
      if (weights) notes.add('Voxels are weighted by the weight maps.')
      orientation ??= orientationOf(images[0]) ?? undefined
      all.push({
        ...(await convertCase(opened, listed.name, folder, sample)),
        maskChannels: mask?.channels ?? 0,
        orientation: orientationOf(images[0]),
      })
    })
  }

  const cases = all.map(({ facts }) => facts)
  shareSpacing(cases, source.path)
  writeWhole(casesPath(folder), [JSON.stringify(cases)])
  const hashes = Float64Array.from(all, ({ digests }) => shortHash(digests[0]))
  const { groups, origins, areGroupsFiles, ...identified } = identify(listing, { ...source, like }, patients)
  const mayFollow = areGroupsFiles && !like && cases.every(isFlat)
  const sequence = mayFollow ? findSequence(folder, cases.length) : undefined
  if (sequence) notes.add(SEQUENCE_NOTE)
  const subjects = settleSubjects(source, { folder, groups, origins, hashes, areGroupsFiles, sequence })
  const byGroup = subjects.groups ?? groups.finish()
  const fingerprint = createHash('sha256')
  all.forEach(({ digests, facts: { name, spacing, hasWeights } }, sample) =>
    fingerprint
      .update(Buffer.concat(digests))
      .update(JSON.stringify([name, spacing, hasWeights, nameAt(byGroup, sample)])),
  )
  const index = { labels: new Int32Array(all.length), groups: byGroup.codes, hashes }
  writeIndex(folder, index)
  const classes = talliesOf(cases)
  const named = namesFrom(listing.cases[0].described, segments, cases[0].levels.length, classes)
  const volumes = { ...factsOf(all, classes.length), ...named.facts }
  // Labels that have names are classes, however many they are and however few a volume has.
  if (named.facts.labelNames && volumes.labels === 'objects') volumes.labels = 'classes'
  if (pictures.hasShades) volumes.labels = 'shades'
  const spacing = volumes.spacing?.slice(Number(isFlat(volumes)))
  if (spacing) notes.add(`The median ${nounsFor(isFlat(volumes)).point} is ${describeSpacing(spacing)}.`)
  return {
    ...{ format: 'volumes', cuts: null, columns: null, fingerprint: fingerprint.digest('hex') },
    ...{ samples: all.length, channels: cases[0].levels.length, length: product(volumes.size), volumes },
    classes: classes.slice(0, LIMITS.voxelClasses + 1),
    groups: byGroup.tallies,
    areGroupsFiles,
    ...(named.channelNames && { channelNames: named.channelNames }),
    ...(subjects.attributes && { attributes: subjects.attributes }),
    conventions: {
      ...identified.conventions,
      ...pictures.conventions,
      ...(orientation && !source.literal && { orientation }),
    },
    notes: [...notes, ...named.notes, ...identified.notes, ...subjects.notes],
    warnings: [
      ...(lack
        ? [{ code: 'no-masks', message: `There are no masks to train on. ${maskAdvice(listing.cases[0])}` }]
        : []),
      ...warningsOf(all, volumes, listing),
      ...named.warnings,
      ...duplicates(index),
    ],
  }
}
