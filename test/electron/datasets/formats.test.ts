// One battery for the whole table: a format is tested by being listed, and by having an example.
import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { readLabelling, signalsPath } from '#electron/datasets/cache'
import { FORMATS } from '#electron/datasets/formats/formats'
import { locateDataset } from '#electron/datasets/formats/index'
import { convertAnyDataset } from '#electron/datasets/kinds'
import { readNpy } from '#electron/files/npy'
import { withLibraries } from '#electron/files/on-demand'
import { InputError } from '#shared/errors'
import { fileWith, folderWith } from '../../support/data'
import { FORMAT_EXAMPLES } from '../../support/format-examples'
import { LABELS, POINTS, SERIES } from '../../support/formats/series'
import { scratch } from '../../support/setting'

/** A content may be a function from the file's name to several files. */
function filesOf(name, content, change) {
  const files = typeof content === 'function' ? content(name) : { [name]: content }
  return Object.fromEntries(Object.entries(files).map(([own, bytes]) => [own, change(bytes)]))
}

const alone = (name, files) => join(folderWith(files), name)

/** Each gives the source of a dataset that holds the series, with `change` applied to the format's own files. */
const WAYS = {
  dataset: ({ dataset, hasNoLabels }, extension, change) => ({
    path: alone(`a${extension}`, filesOf(`a${extension}`, dataset, change)),
    unlabelled: hasNoLabels,
  }),
  folder: ({ folder }, _, change) => ({ path: folderWith(filesOf('', () => folder, change)) }),
  sample({ sample }, extension, change) {
    const files = SERIES.map((values, place) => filesOf(`${place}${extension}`, sample(values), change))
    const manifest = ['file,label', ...LABELS.map((label, place) => `${place}${extension},${label}`)].join('\n')
    return { path: folderWith(Object.assign({ 'manifest.csv': manifest }, ...files)) }
  },
  trials: ({ trials }, extension, change) => ({
    path: folderWith({ ...filesOf(`a${extension}`, trials, change), 'manifest.csv': `file\na${extension}` }),
  }),
  recording({ recording }, extension, change) {
    const files = { ...filesOf(`r${extension}`, recording, change), 'r_events.csv': FORMAT_EXAMPLES.CSV.annotations }
    return { path: alone(`r${extension}`, files), window: 1 }
  },
  annotations({ annotations }, extension, change) {
    const files = { 'r.edf': FORMAT_EXAMPLES.EDF.recording, [`r_events${extension}`]: change(annotations) }
    return { path: alone('r.edf', files), window: 1 }
  },
}

/** A format that looks inside a file to say how it is read is tried in each way that it has an example of. */
function waysOf({ name, extensions, read, recognise, readSample, readTrials, openRecording, readAnnotations, narrow }) {
  if (narrow) return Object.keys(WAYS).filter((way) => FORMAT_EXAMPLES[name]?.[way])
  return Object.entries({
    [extensions.length > 0 ? 'dataset' : 'folder']: read ?? recognise,
    sample: readSample,
    trials: readTrials,
    recording: openRecording,
    annotations: readAnnotations,
  }).flatMap(([way, reader]) => (reader ? way : []))
}

const same = (content) => content

async function convert(source) {
  const folder = scratch()
  return { folder, ...(await convertAnyDataset({ source, folder })) }
}

test('no two formats share a name or an extension, and each can be read in some way', () => {
  const keys = FORMATS.flatMap(({ name, extensions }) => [`name ${name}`, ...extensions])
  expect(new Set(keys).size).toBe(keys.length)
  expect(FORMATS.filter((format) => waysOf(format).length === 0)).toEqual([])
})

test('a file of no format is refused with the list of those that are read', () => {
  const locate = () => locateDataset({ path: fileWith('a.unknown', 'x') })
  for (const extension of FORMATS.flatMap(({ extensions }) => extensions)) expect(locate).toThrow(extension)
})

describe.each(FORMATS.flatMap((format) => waysOf(format).map((way) => [format.name, way, format])))(
  '%s as a %s',
  (name, way, format) => {
    const example = FORMAT_EXAMPLES[name]
    const sourceOf = (change, extension = format.extensions[0]) => WAYS[way](example, extension, change)

    test.each(['toLowerCase', 'toUpperCase'])('is read with its extension after %s', async (letterCase) => {
      expect(example?.[way], 'Give it an example in test/support/format-examples.ts').toBeDefined()
      const found = await convert(sourceOf(same, format.extensions[0]?.[letterCase]()))
      expect(found.samples).toBeGreaterThan(0)
      if (example.holdsOther) return
      expect([...readNpy(signalsPath(found.folder), '<f4')]).toEqual(POINTS.map((value) => expect.closeTo(value, 4)))
      if (way === 'dataset' && example.hasNoLabels) return
      expect(Array.from(readLabelling(found.folder).labels, (label) => found.classes[label].name)).toEqual(LABELS)
    })

    test('is recognised as its kind, with every file that is read', async () => {
      const source = sourceOf(same)
      const { kind, files } = await withLibraries(() => locateDataset(source))
      const folder = statSync(source.path).isDirectory() ? source.path : join(source.path, '..')
      const all = readdirSync(folder, { recursive: true }).map((own) => join(folder, own))
      expect(kind).toBe(format.kind ?? 'signals')
      expect(files.toSorted()).toEqual(all.filter((path) => statSync(path).isFile()).sort())
    })

    test.each([
      ['empty', () => ''],
      ['not of its format', () => Buffer.from([0x89, 0x50, 0, 0, 0, 13, 0xff, 0xfe, 1, 2, 3, 4])],
    ])('is refused with a path if it is %s', async (_, change) => {
      const source = sourceOf(change)
      const error = await convert(source).catch(same)
      expect(error).toBeInstanceOf(InputError)
      expect(error.message).toContain(join(source.path, '..'))
    })

    test('is read or refused, wherever it is cut short', async () => {
      for (const share of [0.1, 0.5, 0.9]) {
        const cut = (content) => Buffer.from(content).subarray(0, Math.floor(share * content.length))
        const outcome = await convert(sourceOf(cut)).catch(same)
        expect(outcome instanceof InputError || outcome.samples > 0, String(outcome.stack)).toBe(true)
      }
    })
  },
)
