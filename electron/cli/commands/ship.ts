import { Option, type Command } from 'commander'
import type { Api, Parsed } from '#shared/api/contract'
import { keysOf } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { MEMBER_MODELS, type MemberName } from '#shared/experiment/catalogue'
import { formatBytes } from '#shared/format'
import { describeCheck, describePreprocessing, EXPORT_FORMATS, type Exported } from '#shared/runs/export'
import { absolutePath } from '../../files/disk'
import { follow } from '../follow'
import { RUN } from '../followed'
import { answer, interruption, numberOrText, tell, unlessInterrupted, withService } from '../session'
import { addPredict, withChoice } from './predict'

type ExportOptions = Pick<
  Parsed<'exportRun'>,
  'format' | 'fold' | 'checkpoint' | 'modelOf' | 'samplingRate' | 'channelNames'
> & {
  out?: string
  member?: MemberName
  refit?: boolean
  data?: string
}

const exportedText = ({ path, bytes, manifest }: Exported): string =>
  [
    `${path} (${EXPORT_FORMATS[manifest.format]}, ${formatBytes(bytes)})`,
    manifest.model.description,
    describePreprocessing(manifest.preprocessing),
    describeCheck(manifest.check),
  ].join('\n')

async function refitted(api: Api, request: Parsed<'refitRun'>, signal: AbortSignal): Promise<string> {
  const started = await api.refitRun(request)
  if (started.status !== 'finished') tell(RUN.introduce(started))
  const stop = (): void => void RUN.stop(api, started)
  signal.addEventListener('abort', stop)
  const { id, status, error } = await follow(api, RUN, started)
  signal.removeEventListener('abort', stop)
  if (status !== 'finished' && !signal.aborted) {
    throw new Error(`The refit, run ${id}, is ${status}. ${error ?? 'The same command goes on with it.'}`)
  }
  return id
}

function exportRun(
  given: string,
  { out, member, refit, data, ...options }: ExportOptions,
  command: Command,
): Promise<void> {
  if (data !== undefined && !refit) throw new InputError('--data is only used with --refit.')
  const path = absolutePath(out ?? [given, member, options.format].filter(Boolean).join('-'))
  return withService(async (api, service) => {
    await api.checkExport({ ...options, id: given, path })
    const { id } = member ? await api.extractMember({ id: given, member }) : { id: given }
    const signal = interruption()
    const source = refit ? await refitted(api, { id, data }, signal) : id
    const exported = await unlessInterrupted(service, signal, () => api.exportRun({ ...options, id: source, path }))
    if (exported) answer(command, exported, exportedText)
  })
}

export function addShipping(program: Command): void {
  withChoice(program.command('export <id>'))
    .description('write a model that runs without Foldwise, and check it')
    .addOption(
      new Option('--format <name>', 'the format of the exported model').choices(keysOf(EXPORT_FORMATS)).default('onnx'),
    )
    .option('--out <folder>', 'a new or empty folder (default: ID-FORMAT)')
    .addOption(new Option('--member <name>', 'export only this model of a blend').choices(keysOf(MEMBER_MODELS)))
    .addOption(
      new Option(
        '--refit',
        "train one model on all the data and export that; a network trains for the median of the folds' best epochs",
      ).conflicts(['fold', 'checkpoint', 'modelOf']),
    )
    .option('--data <path>', 'with --refit: where the dataset is now')
    .option('--sampling-rate <hertz>', "the sampling rate to record in the export's manifest", numberOrText)
    .option('--channel-names <names>', 'the names to record in the manifest, separated by commas', (text) =>
      text.split(',').map((name) => name.trim()),
    )
    .action(exportRun)
  addPredict(program)
}
