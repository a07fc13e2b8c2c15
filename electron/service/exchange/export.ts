// Writes a run's model as a folder that other programs can run.
import { basename } from 'node:path'
import type { Parsed } from '#shared/api/contract'
import { InputError } from '#shared/errors'
import { PATH_KEYS, valueAt, withValue, type Draft } from '#shared/experiment/settings'
import { listSome, plural } from '#shared/format'
import type { Exported, ExportFacts, ExportJob, Manifest } from '#shared/runs/export'
import { sizeOf } from '../../files/disk'
import { newFolderFor } from '../../files/output'
import { chooseMembers } from './members'
import { publish } from './outputs'
import { askTrainer, type Shipping } from './shipping'

/** An export is passed on, and need not tell where its maker keeps their files. */
const withoutFolders = (settings: ExportFacts['settings']): ExportFacts['settings'] =>
  PATH_KEYS.reduce<Draft>((kept, key) => {
    const path = valueAt(kept, key)
    return typeof path === 'string' ? withValue(kept, key, basename(path)) : kept
  }, settings) as ExportFacts['settings']

export function planExport(
  shipping: Shipping,
  request: Parsed<'exportRun'>,
): Pick<ExportJob, 'members' | 'facts'> & { path: string } {
  const { id, channelNames } = request
  const { members, facts: known } = chooseMembers(shipping.workspace, id, request, shipping.native)
  if (
    channelNames &&
    (channelNames.length !== known.input.channels || new Set(channelNames).size < channelNames.length)
  ) {
    throw new InputError(
      `The data has ${plural(known.input.channels, 'channel')}, so it needs that many different channel names.`,
    )
  }
  const { channelOrder, areChannelsNamed } = known.input
  if (
    areChannelsNamed &&
    channelNames?.some((name, index) => channelOrder.includes(name) && channelOrder[index] !== name)
  ) {
    throw new InputError(
      `The model takes its channels as ${listSome(channelOrder, 12)}. They can be renamed, but not put in another order.`,
    )
  }
  const { samplingRate = known.input.samplingRate } = request
  if (known.input.samplingRate !== null && samplingRate !== known.input.samplingRate) {
    throw new InputError(
      `The run was trained at ${known.input.samplingRate} Hz, so it cannot be exported for ${samplingRate} Hz.`,
    )
  }
  const input = {
    ...known.input,
    samplingRate,
    ...(channelNames && { channelOrder: channelNames, areChannelsNamed: true }),
  }
  return {
    members,
    facts: { ...known, input, settings: withoutFolders(known.settings) },
    path: newFolderFor(request.path),
  }
}

export async function exportRun(shipping: Shipping, request: Parsed<'exportRun'>): Promise<Exported> {
  const { format } = request
  const { members, facts, path } = planExport(shipping, request)
  const manifest = await publish(shipping.workspace, path, (folder) =>
    askTrainer<Manifest>(shipping, { kind: 'export', job: { format, folder, members, facts } }),
  )
  return { path, bytes: await sizeOf(path), manifest }
}
