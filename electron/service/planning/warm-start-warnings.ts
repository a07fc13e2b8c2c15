// Whether a warm start's source means something else by its inputs and outputs.
import { listSome } from '#shared/format'
import type { Origin, WarmStartReport } from '#shared/runs/record'
import type { Warning } from '#shared/samples/dataset'
import { hasClasses } from '#shared/tasks/index'
import { readRecord } from '../../store/tables/records'
import type { Workspace } from '../../store/workspace'
import type { Source, Target } from './warm-start-sources'

function* meaningWarnings(
  { db }: Workspace,
  { run }: Origin,
  { loaded }: WarmStartReport,
  { settings, classes }: Target,
): Generator<Warning> {
  const source = readRecord(db, run)
  if (loaded.includes('head.kernel') && JSON.stringify(source.classes) !== JSON.stringify(classes)) {
    const message = `The last layer is loaded, but its outputs stood for ${hasClasses(source.settings) ? 'other classes' : 'something else'} (${listSome(source.classes)}). List head in warmStart.exclude to start it afresh.`
    yield { code: 'warm-start-classes', message }
  }
  const [theirs, ours] = [source.settings, settings].map(({ preprocess }) => preprocess.normalize)
  if (theirs !== ours) {
    yield {
      code: 'warm-start-normalisation',
      message: `The starting weights were trained with normalisation ${theirs}, and this run uses ${ours}.`,
    }
  }
}

export function* warmStartWarnings(
  workspace: Workspace,
  sources: readonly Source[],
  report: WarmStartReport,
  target: Target,
): Generator<Warning> {
  const origin = sources[0].origins.at(0)
  if (origin) yield* meaningWarnings(workspace, origin, report, target)
  const frozenAtRandom = report.frozen.filter((name) => !report.loaded.includes(name))
  if (frozenAtRandom.length > 0) {
    yield {
      code: 'frozen-at-random',
      message: `Frozen without being loaded, so they stay at their random start: ${listSome(frozenAtRandom)}.`,
    }
  }
}
