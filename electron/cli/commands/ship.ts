import { existsSync, realpathSync } from 'node:fs'
import { resolve } from 'node:path'
import { Option, type Command } from 'commander'
import type { Api, Parsed } from '#shared/api/contract'
import { keysOf } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { MEMBER_MODELS, type MemberName } from '#shared/experiment/catalogue'
import { formatBytes } from '#shared/format'
import { describeCheck, describePreprocessing, EXPORT_FORMATS, type Exported } from '#shared/runs/export'
import { specOf } from '#shared/tasks/index'
import { summarisePrediction } from '#shared/tasks/reports'
import { follow } from '../follow'
import { RUN } from '../followed'
import {
  answer,
  interruption,
  numberOrText,
  OVERWRITE_HELP,
  printText,
  tell,
  unlessInterrupted,
  withService,
} from '../session'
import { warningLines } from '../text'
import { addReadOptions, sourceFrom } from './inspect'

type ExportOptions = Pick<Parsed<'exportRun'>, 'format' | 'fold' | 'checkpoint' | 'samplingRate' | 'channelNames'> & {
  out?: string
  member?: MemberName
  refit?: boolean
  data?: string
}
type PredictOptions = Pick<Parsed<'predict'>, 'fold' | 'checkpoint'> & {
  out?: string
  overwrite?: boolean
  probabilities?: boolean
} & Partial<NonNullable<Parsed<'predict'>['search']>>

const withChoice = (command: Command): Command =>
  command
    .option('--fold <index>', "one fold's model, counting from 0, instead of the average of all", numberOrText)
    .option('--checkpoint <name>', 'with --fold: best (the default), last, step-N, pinned or an index', numberOrText)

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
  const path = resolve(out ?? [given, member, options.format].filter(Boolean).join('-'))
  return withService(async (api, service) => {
    await api.checkExport({ ...options, id: given, path })
    const { id } = member ? await api.extractMember({ id: given, member }) : { id: given }
    const signal = interruption()
    const source = refit ? await refitted(api, { id, data }, signal) : id
    const exported = await unlessInterrupted(service, signal, () => api.exportRun({ ...options, id: source, path }))
    if (exported) answer(command, exported, exportedText)
  })
}

const predict = (
  model: string,
  path: string,
  { out, overwrite, fold, checkpoint, probabilities, method, count, seed, rankBy, candidates }: PredictOptions,
  command: Command,
): Promise<void> =>
  withService(async (api, service) => {
    const data = sourceFrom(path, command.opts())
    if (out !== undefined && existsSync(out) && existsSync(path) && realpathSync(out) === realpathSync(path)) {
      throw new InputError(`${out} is the data itself. Choose another file for --out.`)
    }
    const asked = { method, count, seed, rankBy, candidates }
    const search = Object.values(asked).some((value) => value !== undefined) ? asked : undefined
    const hasVolumes = specOf({ task: await api.readModelTask({ model, fold, checkpoint }) }).measuresCases
    const file = out === undefined || hasVolumes ? undefined : service.outputFile(out, overwrite)
    const prediction = await unlessInterrupted(service, interruption(), () =>
      api.predict({ model, fold, checkpoint, data, probabilities, search, path: hasVolumes ? out : undefined }),
    )
    if (!prediction) return
    const { csv, ...figures } = prediction
    tell([...figures.notes, warningLines(figures.warnings), summarisePrediction(prediction)].filter(Boolean).join('\n'))
    if (hasVolumes) return answer(command, prediction, () => csv.trimEnd())
    if (!file) return printText(csv)
    await file.save(csv)
    answer(command, { path: file.path, ...figures }, () => file.path)
  })

export function addShipping(program: Command): void {
  withChoice(program.command('export <id>'))
    .description('write a model that runs without Foldwise, and check it')
    .addOption(new Option('--format <name>', 'what to write').choices(keysOf(EXPORT_FORMATS)).default('onnx'))
    .option('--out <folder>', 'a new or empty folder (default: ID-FORMAT)')
    .addOption(new Option('--member <name>', 'one member of a blend, alone').choices(keysOf(MEMBER_MODELS)))
    .addOption(
      new Option(
        '--refit',
        "one model trained on all the data; a network for the folds' median best number of epochs",
      ).conflicts(['fold', 'checkpoint']),
    )
    .option('--data <path>', 'with --refit: where the dataset is now')
    .option('--sampling-rate <hertz>', 'to record in the manifest', numberOrText)
    .option('--channel-names <names>', 'to record in the manifest, separated by commas', (text) =>
      text.split(',').map((name) => name.trim()),
    )
    .action(exportRun)

  addReadOptions(withChoice(program.command('predict <model> <data>')))
    .description("apply a run's id or an exported folder to new data, and print CSV")
    .option('--out <path>', 'save the CSV there instead; for volumes, a new folder for what is predicted')
    .option('--overwrite', OVERWRITE_HELP)
    .option('--probabilities', 'for volumes: write those instead of masks')
    .addOption(
      new Option('--method <name>', 'for conversations: how turns are found (default: beam)').choices([
        'beam',
        'sample',
      ]),
    )
    .option('--count <number>', "the beam's width, or the number of draws (default: 5)", numberOrText)
    .option('--seed <number>', 'of the draws (default: 0)', numberOrText)
    .addOption(new Option('--rank-by <name>', 'bits a token, or all bits (default: mean)').choices(['mean', 'total']))
    .addOption(
      new Option(
        '--candidates <file>',
        'rank these instead: a line for each conversation, with tabs between',
      ).conflicts(['method', 'count', 'seed']),
    )
    .action(predict)
}
