import type { Command } from 'commander'
import { InputError } from '#shared/errors'
import { formatCount, formatMetric, plural, quote } from '#shared/format'
import { capitalised, sampleNoun } from '#shared/report/words'
import { describeScoreOf } from '#shared/runs/describe'
import type { ScoredCase } from '#shared/samples/volumes'
import { metricsIn, shortTitle } from '#shared/scores/metrics'
import type { Merge } from '#shared/tasks/classify/analysis'
import { specOf } from '#shared/tasks/index'
import { analysisText } from '../analysis-text'
import { answer, collect, numberOrText, withCancellation, withService } from '../session'
import { columns } from '../text'

export const MERGE_HELP = 'score several classes as one, as in moving=walk,run; may be repeated'
export const POSITIVE_HELP = "the class to be detected, in place of the run's own"

export function parseMerge(typed: readonly string[] = []): Merge {
  const merge = new Map<string, string[]>()
  for (const text of typed) {
    const [, name, members] = /^([^=]+)=(.+)$/s.exec(text) ?? []
    if (!name) {
      throw new InputError(`--merge takes NAME=CLASS,CLASS, as in --merge moving=walk,run, not ${quote(text)}.`)
    }
    merge.set(name.trim(), [...(merge.get(name.trim()) ?? []), ...members.split(',').map((member) => member.trim())])
  }
  return Object.fromEntries(merge)
}

function casesText(cases: readonly ScoredCase[], noun: string): string {
  if (cases.length === 0) return `No ${noun} has been scored.`
  const names = metricsIn(cases[0].metrics)
  const rows = cases.map(({ name, fold, metrics }) => [
    name,
    String(fold),
    ...names.map((own) => formatMetric(own, metrics[own])),
  ])
  return columns([[capitalised(noun), '--fold', ...names.map(shortTitle)], ...rows])
}

export function addResults(program: Command): void {
  program
    .command('results <id>')
    .description("show a run's scores in full: with their intervals, by subject and by class")
    .option('--merge <name=classes>', MERGE_HELP, collect)
    .option('--positive <class>', POSITIVE_HELP)
    .action((id: string, { merge = [], positive }: { merge?: string[]; positive?: string }, command: Command) =>
      withService(async (api) => {
        const run = await api.readRun({ id })
        if (
          run.kind === 'trained' &&
          specOf(run.settings).measuresCases &&
          merge.length === 0 &&
          positive === undefined
        ) {
          return answer(command, { cases: await api.readCases({ id }) }, ({ cases }) =>
            casesText(cases, sampleNoun(run)),
          )
        }
        const analysis = await api.analyseRun({ id, merge: parseMerge(merge), positive })
        if (run.kind !== 'logs') {
          answer(command, { ...analysis, measured: describeScoreOf(run) }, (own) => analysisText(run.settings, own))
        }
      }),
    )

  program
    .command('codes <id>')
    .description("save an autoencoder's codes as .npy, each sample's from the fold that held it out")
    .option('--out <file>', 'the file to save, or a folder to put ID-codes.npy in', '.')
    .option(
      '--fold <index>',
      'only this fold, counting from 0; the codes of different folds cannot be compared',
      numberOrText,
    )
    .action((id: string, { out, fold }: { out: string; fold?: number }, command: Command) =>
      withService(async (api) =>
        answer(
          command,
          await api.writeCodes({ id, fold, path: out }),
          ({ path, shape, filled }) => `${path}: [${shape.join(', ')}], with ${formatCount(filled)} rows filled`,
        ),
      ),
    )

  program
    .command('masks <id>')
    .description("write a segmentation's held-out predictions, each in the format of its image or volume")
    .option('--out <folder>', 'a new or empty folder (default: ID-masks)')
    .option('--data <path>', 'where the images or volumes are now, if they have moved')
    .action((id: string, { out = `${id}-masks`, data }: { out?: string; data?: string }, command: Command) =>
      withCancellation(async (api) =>
        answer(
          command,
          await api.writeMasks({ id, path: out, data }),
          ({ path, files }) => `${path}: ${plural(files, 'file')}`,
        ),
      ),
    )
}
