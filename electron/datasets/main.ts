// The reader process: converts or aligns a dataset, relates two, or writes masks like their volumes, away from the process that has to stay responsive.
import { outcomeOf } from '#shared/errors'
import type { DatasetInfo } from '#shared/samples/dataset'
import { writeNpy } from '../files/npy'
import { connectToParent } from '../process/port'
import { alignFolder, type AlignRequest } from './alignment/align'
import { writeChecksums } from './checksums'
import type { ConvertRequest } from './convert'
import { convertAnyDataset } from './kinds'
import { relateDatasets } from './relations/find'
import { encodeRelations } from './relations/stored'
import { writeMasks, type MasksRequest } from './volumes/write'

async function convert(request: ConvertRequest): Promise<DatasetInfo> {
  const info = await convertAnyDataset(request)
  writeChecksums(request.folder)
  return info
}

export interface RelateRequest {
  folders: string[]
  /** A new .npy file for the answer. */
  into: string
}

type Request = ConvertRequest | MasksRequest | RelateRequest | AlignRequest

async function answer(request: Request): Promise<unknown> {
  if ('masks' in request) return writeMasks(request)
  if ('alignment' in request) return alignFolder(request)
  if ('source' in request) return convert(request)
  writeNpy(request.into, encodeRelations(relateDatasets(request.folders)))
  return null
}

const service = connectToParent<Request, unknown>()
service.onMessage((request) => void outcomeOf(() => answer(request)).then((outcome) => service.send(outcome)))
