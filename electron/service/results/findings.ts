// Keeps what has been found out about a finished run, for as long as its models stay the same.
import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { LIMITS } from '#shared/limits'
import { FINDING_FILES, type FindingName } from '#shared/runs/findings'
import { sha256Of, writeWhole } from '../../files/disk'
import { readFolds } from '../../store/tables/folds'
import type { Workspace } from '../../store/workspace'

/** Take it before the work begins, since a resume may change the models meanwhile. */
export const stampOf = ({ db }: Workspace, id: string): string =>
  sha256Of([JSON.stringify(readFolds(db, id).map(({ result }) => result?.weightsSha256 ?? null))])

const pathOf = (workspace: Workspace, id: string, name: FindingName): string =>
  join(workspace.runFolder(id), FINDING_FILES[name])

export function saveFinding(workspace: Workspace, id: string, name: FindingName, stamp: string, found: unknown): void {
  writeWhole(pathOf(workspace, id, name), [JSON.stringify({ stamp, found })])
}

/** Null if there is none, or it is of other models. It may have come in a pack, so one that does not fit is none too. */
export function readFinding<Found>(
  workspace: Workspace,
  id: string,
  name: FindingName,
  schema: z.ZodType<Found>,
): Found | null {
  const path = pathOf(workspace, id, name)
  const size = statSync(path, { throwIfNoEntry: false })?.size
  if (size === undefined || size > LIMITS.manifestBytes) return null
  const stored = z.object({ stamp: z.literal(stampOf(workspace, id)), found: schema })
  try {
    return stored.safeParse(JSON.parse(readFileSync(path, 'utf8'))).data?.found ?? null
  } catch (error) {
    if (error instanceof SyntaxError) return null
    throw error
  }
}
