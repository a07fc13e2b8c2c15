// The reader process: converts a dataset, relates two, or writes masks like their volumes, away from the process that has to stay responsive.
import type { DatasetInfo } from '#shared/samples/dataset'
import { outcomeOf } from '#shared/errors'
import { writeNpy } from '../files/npy'
import { connectToLab } from '../process/port'
import { writeChecksums } from './checksums'
import { convertConversations } from './conversations/convert'
import { conversationsReader } from './conversations/read'
import { convertDataset, type ConvertRequest } from './convert'
import { locateDataset } from './formats'
import { relateDatasets } from './relations/find'
import { encodeRelations } from './relations/stored'
import { convertVolumes } from './volumes/convert'
import { volumesReader } from './volumes/listing'
import { writeMasks, type MasksRequest } from './volumes/write'

async function readInto({ source, folder }: ConvertRequest): Promise<DatasetInfo> {
  const located = locateDataset(source)
  const { reader, path, name, testSibling } = located
  const own =
    reader === volumesReader ? convertVolumes : reader === conversationsReader ? convertConversations : undefined
  if (!own) return convertDataset({ source, folder }, located)
  const { like, ...asked } = source
  return { name, testSibling, source: { ...asked, path }, ...(await own({ ...source, path }, folder)) }
}

async function convert(request: ConvertRequest): Promise<DatasetInfo> {
  const info = await readInto(request)
  writeChecksums(request.folder)
  return info
}

export interface RelateRequest {
  folders: string[]
  /** A new .npy file for the answer. */
  into: string
}

type Request = ConvertRequest | MasksRequest | RelateRequest

async function answer(request: Request): Promise<unknown> {
  if ('masks' in request) return writeMasks(request)
  if ('source' in request) return convert(request)
  writeNpy(request.into, encodeRelations(relateDatasets(request.folders)))
  return null
}

const lab = connectToLab<Request, unknown>()
lab.onMessage((request) => void outcomeOf(() => answer(request)).then((outcome) => lab.send(outcome)))
