import { existsSync, realpathSync } from 'node:fs'
import { join, parse } from 'node:path'
import { Option, type Command } from 'commander'
import type { Parsed } from '#shared/api/contract'
import { csvLine } from '#shared/csv'
import { InputError } from '#shared/errors'
import { formatCount } from '#shared/format'
import { ANNOTATION_SUFFIX, eventFileNames, eventsTable } from '#shared/prediction/events'
import { describeThreshold, formatCell, summariseTimeline, summariseVerdicts } from '#shared/prediction/text'
import { verdictTable, type Verdicts } from '#shared/prediction/verdicts'
import type { Prediction } from '#shared/runs/export'
import { specOf } from '#shared/tasks/index'
import { summarisePrediction } from '#shared/tasks/reports'
import { absolutePath } from '../../files/disk'
import type { Service } from '../../service/service'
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
import { columns, warningLines } from '../text'
import { addReadOptions, sourceFrom } from './inspect'

const MOST_VERDICTS_TOLD = 100
const TABLE = /\.(tsv|txt|csv)$/i

type SavedAt = Partial<Record<'out' | 'events' | 'verdicts', string>>
type PredictOptions = Pick<Parsed<'predict'>, 'fold' | 'checkpoint' | 'modelOf'> &
  SavedAt & { overwrite?: boolean; probabilities?: boolean } & Partial<NonNullable<Parsed<'predict'>['search']>>

/** The options that say which of a run's models is meant. */
export const withChoice = (command: Command): Command =>
  command
    .option('--fold <index>', "one fold's model, counting from 0, instead of the average of all", numberOrText)
    .option('--checkpoint <name>', 'with --fold: best (the default), last, step-N, pinned or an index', numberOrText)
    .option('--model-of <subject>', "in a run with a model for each subject: the average of this one's folds")

function verdictsText(bySubject: Verdicts): string {
  const table = verdictTable(bySubject).slice(0, 1 + MOST_VERDICTS_TOLD)
  const more = bySubject.count - MOST_VERDICTS_TOLD
  return [
    summariseVerdicts(bySubject),
    columns(table.map((cells) => cells.map(formatCell))),
    ...(more > 0 ? [`And ${formatCount(more)} more. --verdicts saves them all.`] : []),
  ].join('\n')
}

const predictionText = (prediction: Prediction): string =>
  [
    ...prediction.notes,
    warningLines(prediction.warnings),
    summarisePrediction(prediction),
    prediction.decision && describeThreshold(prediction.decision),
    prediction.timeline && summariseTimeline(prediction.timeline),
    prediction.bySubject && verdictsText(prediction.bySubject),
  ]
    .filter(Boolean)
    .join('\n')

function placeOf(typed: string): string {
  const path = absolutePath(typed)
  return existsSync(path) ? realpathSync(path) : path
}

function refuseAsAnnotations(events: string, read: readonly string[]): void {
  const { dir, name } = parse(absolutePath(events).toLowerCase())
  const stem = name.replace(ANNOTATION_SUFFIX, '')
  const recording = read.find((path) => {
    const own = parse(absolutePath(path).toLowerCase())
    return stem !== name && own.dir === dir && [own.name, own.name.replace(/[-_][a-z]+$/, '')].includes(stem)
  })
  if (recording === undefined) return
  throw new InputError(
    `${events} would be taken for the true annotations of ${recording}. Choose another name or folder for --events.`,
  )
}

function refuseClashes(read: readonly string[], saved: SavedAt): void {
  if (saved.events !== undefined) refuseAsAnnotations(saved.events, read)
  const taken = new Map(read.map((path) => [placeOf(path), 'the data itself']))
  for (const [option, path] of Object.entries<string | undefined>(saved)) {
    if (path === undefined) continue
    const holder = taken.get(placeOf(path))
    if (holder) throw new InputError(`${path} is ${holder}. Choose another file for --${option}.`)
    taken.set(placeOf(path), `also given as --${option}`)
  }
}

/** A table gets the events of all recordings, and anything else is a folder with a file for each. Gives their paths. */
async function saveEvents(
  service: Service,
  { timeline }: Prediction,
  path: string,
  overwrite?: boolean,
): Promise<string[]> {
  if (!timeline) throw new InputError('--events is for continuous recordings, and this data is separate samples.')
  const { recordings } = timeline
  const parts = TABLE.test(absolutePath(path))
    ? [{ path, recordings }]
    : eventFileNames(recordings).map((name, place) => ({
        path: join(absolutePath(path), name),
        recordings: [recordings[place]],
      }))
  const files = parts.map((part) => service.outputFile(part.path, overwrite))
  const line = /\.csv$/i.test(absolutePath(path)) ? csvLine : undefined
  for (const [place, file] of files.entries()) await file.save(eventsTable(timeline, parts[place].recordings, line))
  return files.map((file) => file.path)
}

function verdictsCsv({ bySubject }: Prediction): string {
  if (bySubject) return verdictTable(bySubject).map(csvLine).join('')
  throw new InputError(
    '--verdicts needs a model that learnt one label for each subject or recording, and data that says whose each sample is.',
  )
}

const predict = (model: string, path: string, options: PredictOptions, command: Command): Promise<void> =>
  withService(async (api, service) => {
    const { out, events, verdicts, overwrite, fold, checkpoint, modelOf, probabilities } = options
    const { method, count, seed, rankBy, candidates } = options
    const data = sourceFrom(path, command.opts())
    refuseClashes([path], { out, events, verdicts })
    const asked = { method, count, seed, rankBy, candidates }
    const search = Object.values(asked).some((value) => value !== undefined) ? asked : undefined
    const choice = { model, fold, checkpoint, modelOf }
    const hasVolumes = specOf({ task: await api.readModelTask(choice) }).measuresCases
    // What could not be saved is refused before the wait.
    const file = out === undefined || hasVolumes ? undefined : service.outputFile(out, overwrite)
    const verdictsFile = verdicts === undefined ? undefined : service.outputFile(verdicts, overwrite)
    if (events !== undefined && TABLE.test(events)) service.outputFile(events, overwrite)
    const prediction = await unlessInterrupted(service, interruption(), () =>
      api.predict({ ...choice, data, probabilities, search, path: hasVolumes ? out : undefined }),
    )
    if (!prediction) return
    const { csv, files = [], ...figures } = prediction
    // Which files the data names is only known now.
    refuseClashes(files, { out: file && out, events, verdicts })
    tell(predictionText(prediction))
    await file?.save(csv)
    await verdictsFile?.save(verdictsCsv(prediction))
    const eventFiles = events === undefined ? undefined : await saveEvents(service, prediction, events, overwrite)
    if (events !== undefined) tell(`The events are in ${absolutePath(events)}.`)
    if (hasVolumes) return answer(command, prediction, () => csv.trimEnd())
    if (!file) return printText(csv)
    answer(command, { path: file.path, eventFiles, ...figures }, () => file.path)
  })

export function addPredict(program: Command): void {
  addReadOptions(withChoice(program.command('predict <model> <data>')))
    .description("apply a run's id or an exported folder to new data, and print CSV")
    .option('--out <path>', 'save the CSV there instead; for a segmentation, a new folder for what is predicted')
    .option(
      '--events <path>',
      'for recordings: also save the timeline as a .tsv of BIDS events, or in a folder as one for each',
    )
    .option('--verdicts <file>', "also save each subject's or recording's verdict as CSV")
    .option('--overwrite', OVERWRITE_HELP)
    .option('--probabilities', 'for a segmentation: write probabilities instead of masks')
    .addOption(
      new Option('--method <name>', 'for conversations: how turns are found (default: beam)').choices([
        'beam',
        'sample',
      ]),
    )
    .option('--count <number>', 'for conversations: how many turns to suggest (default: 5)', numberOrText)
    .option('--seed <number>', 'for conversations: the seed of the random draws (default: 0)', numberOrText)
    .addOption(
      new Option(
        '--rank-by <name>',
        'for conversations: rank suggestions by their mean bits per word, or by their total (default: mean)',
      ).choices(['mean', 'total']),
    )
    .addOption(
      new Option(
        '--candidates <file>',
        'for conversations, rank these turns instead: a line for each conversation, with tabs between',
      ).conflicts(['method', 'count', 'seed']),
    )
    .action(predict)
}
