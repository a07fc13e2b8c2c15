// How each kind of dataset is converted.
import type { DatasetInfo } from '#shared/samples/dataset'
import type { DatasetKind } from '#shared/samples/kinds'
import { withLibraries } from '../files/on-demand'
import { convertConversations } from './conversations/convert'
import { convertSignals, type ConvertRequest } from './convert'
import { locateDataset, type Located } from './formats'
import type { FilteredSource } from './formats/reader'
import { convertVolumes } from './volumes/convert'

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
  const { filter, like, ...asked } = source
  const convert: Converter = CONVERTERS[kind]
  return { name, testSibling, source: { ...asked, path }, ...(await convert({ ...source, path }, folder, located)) }
}

export const convertAnyDataset = (request: ConvertRequest): Promise<DatasetInfo> =>
  withLibraries(() => convertLocated(request))
