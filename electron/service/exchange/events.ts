// A run's curves and scores as files that TensorBoard opens, with a folder for each fold.
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setImmediate as letOthersIn } from 'node:timers/promises'
import type { Parsed, Result } from '#shared/api/contract'
import type { CallContext } from '#shared/api/transport'
import { InputError } from '#shared/errors'
import { foldTitle, type AnyRun } from '#shared/runs/run'
import { firstEvent, scalarEvent } from '../../exchange/event-file'
import { newFolderFor } from '../../files/output'
import { PointView } from '../../files/points'
import type { Db } from '../../store/database'
import { listSeries, readEncoded, type SeriesKey } from '../../store/tables/series'
import type { Workspace } from '../../store/workspace'
import { describeAnyRun } from '../results/results'
import { publish } from './outputs'

const EVENTS_A_WRITE = 20_000

interface Sheet {
  folder: string
  lanes: SeriesKey[]
  /** Written once, at the last step. */
  scores: { tag: string; step: number; seconds: number; value: number }[]
}

function sheetsOf(run: AnyRun, lanes: SeriesKey[]): Sheet[] {
  if (run.kind === 'logs') return [{ folder: '', lanes, scores: [] }]
  return run.folds.map(({ index, steps: step, seconds, metrics }) => ({
    folder: foldTitle(index).toLowerCase().replace(' ', '-'),
    lanes: lanes.filter((lane) => lane.fold === index),
    scores: Object.entries(metrics ?? {}).flatMap(([name, value]) =>
      value === null ? [] : { tag: `${run.test ? 'test' : 'held-out'}/${name}`, step, seconds, value },
    ),
  }))
}

async function writeSheet(
  db: Db,
  path: string,
  { lanes, scores }: Sheet,
  start: number,
  signal: AbortSignal,
): Promise<number> {
  writeFileSync(path, firstEvent(start))
  let scalars = scores.length
  for (const lane of lanes) {
    const view = new PointView(readEncoded(db, lane))
    for (let first = 0; first < view.length; first += EVENTS_A_WRITE) {
      const events = Array.from({ length: Math.min(EVENTS_A_WRITE, view.length - first) }, (_, offset) => {
        const { step, seconds, value } = view.at(first + offset)
        return scalarEvent(lane.series, step, start + seconds, value)
      })
      appendFileSync(path, Buffer.concat(events))
      await letOthersIn()
      signal.throwIfAborted()
    }
    scalars += view.length
  }
  appendFileSync(
    path,
    Buffer.concat(scores.map(({ tag, step, seconds, value }) => scalarEvent(tag, step, start + seconds, value))),
  )
  return scalars
}

export async function writeEvents(
  workspace: Workspace,
  { id, path: asked }: Parsed<'writeEvents'>,
  { signal, report }: CallContext,
): Promise<Result<'writeEvents'>> {
  const { db } = workspace
  const run = describeAnyRun(db, id)
  const sheets = sheetsOf(run, listSeries(db, id)).filter(({ lanes, scores }) => lanes.length + scores.length > 0)
  if (sheets.length === 0) throw new InputError(`Run ${id} has no curves or scores yet.`)
  const path = newFolderFor(asked)
  const start = (run.startedAt ?? run.createdAt) / 1000
  let scalars = 0
  await publish(workspace, path, async (aside) => {
    for (const [index, sheet] of sheets.entries()) {
      report({ text: 'Writing the curves', share: index / sheets.length })
      mkdirSync(join(aside, sheet.folder), { recursive: true })
      scalars += await writeSheet(
        db,
        join(aside, sheet.folder, `events.out.tfevents.${Math.floor(start)}.foldwise`),
        sheet,
        start,
        signal,
      )
    }
  })
  return { path, scalars }
}
