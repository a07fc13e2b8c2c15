// The reader process: converts one dataset, or writes masks like its volumes, away from the process that has to stay responsive.
import type { DatasetInfo } from '#shared/dataset'
import { outcomeOf } from '#shared/errors'
import { connectToLab } from '../process/port'
import { writeChecksums } from './checksums'
import { convertConversations } from './conversations/convert'
import { conversationsReader } from './conversations/read'
import { convertDataset, type ConvertRequest } from './convert'
import { locateDataset } from './readers'
import { convertVolumes } from './volumes/convert'
import { volumesReader } from './volumes/listing'
import { writeMasks, type MasksRequest } from './volumes/write'

async function readInto({ source, folder }: ConvertRequest): Promise<DatasetInfo> {
  const located = locateDataset(source)
  const { reader, path, name, testSibling } = located
  const own =
    reader === volumesReader ? convertVolumes : reader === conversationsReader ? convertConversations : undefined
  if (!own) return convertDataset({ source, folder }, located)
  return { name, testSibling, source: { ...source, path }, ...(await own({ ...source, path }, folder)) }
}

async function convert(request: ConvertRequest): Promise<DatasetInfo> {
  const info = await readInto(request)
  writeChecksums(request.folder)
  return info
}

const lab = connectToLab<ConvertRequest | MasksRequest, unknown>()
lab.onMessage(
  (request) =>
    void outcomeOf<unknown>(() => ('masks' in request ? writeMasks(request) : convert(request))).then((outcome) =>
      lab.send(outcome),
    ),
)
