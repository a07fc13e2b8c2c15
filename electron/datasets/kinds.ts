// How each kind of dataset is converted.
import { mkdtempSync } from 'node:fs'
import { join } from 'node:path'
import type { DatasetInfo } from '#shared/samples/dataset'
import type { DatasetKind } from '#shared/samples/kinds'
import { removeTemporary } from '../files/disk'
import { withLibraries } from '../files/on-demand'
import { convertConversations } from './conversations/convert'
import { convertSignals, type ConvertRequest } from './convert'
import { locateDataset, type Located } from './formats'
import type { FilteredSource } from './formats/reader'
import { convertVolumes } from './volumes/convert'
import { pseudonyms } from './volumes/formats/dicom/patient'

type Converted = Omit<DatasetInfo, 'name' | 'source' | 'testSibling'>

/** `source.path` is absolute, and `folder` is empty. */
type Converter = (source: FilteredSource, folder: string, located: Located) => Converted | Promise<Converted>

const CONVERTERS = {
  signals: convertSignals,
  volumes: convertVolumes,
  conversations: convertConversations,
} satisfies Record<DatasetKind, Converter>

async function convertLocated({ source, folder }: ConvertRequest): Promise<DatasetInfo> {
  const located = locateDataset(source)
  const { path, name, kind, testSibling } = located
  const { filter, like, patientsOf, pseudonymOf, ...asked } = source
  const convert: Converter = CONVERTERS[kind]
  return { name, testSibling, source: { ...asked, path }, ...(await convert({ ...source, path }, folder, located)) }
}

/** Nothing that identifies a patient is stored, so the training data is read again to learn who has which pseudonym. */
async function withPatients({ source, folder }: ConvertRequest): Promise<FilteredSource> {
  if (!source.patientsOf) return source
  const pseudonymOf = pseudonyms()
  const scratch = mkdtempSync(join(folder, 'scratch-'))
  try {
    await convertLocated({ source: { ...source.patientsOf, pseudonymOf }, folder: scratch })
  } finally {
    removeTemporary(scratch)
  }
  return { ...source, pseudonymOf }
}

export const convertAnyDataset = (request: ConvertRequest): Promise<DatasetInfo> =>
  withLibraries(async () => convertLocated({ ...request, source: await withPatients(request) }))
