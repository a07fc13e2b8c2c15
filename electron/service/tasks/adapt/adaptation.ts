// What a domain-adversarial run adapts to.
import type { Adaptation } from '#shared/api/trainer'
import { InputError } from '#shared/errors'
import type { Settings } from '#shared/experiment/schema'
import { formatCount } from '#shared/format'
import { LIMITS } from '#shared/limits'
import type { RunRecord } from '#shared/runs/record'
import type { Warning } from '#shared/samples/dataset'
import { groupsPath, signalsPath } from '../../../datasets/cache'
import type { Workspace } from '../../../store/workspace'
import type { Planning } from '../task-service'

/** With groups as domains: each side's groups as domains. `target` is undefined when it is the held-out part. */
export function domainsOf(
  { adapt }: Settings,
  source: readonly string[],
  target = source,
): { count: number; codes: number[][] } | undefined {
  if (adapt?.domains !== 'groups') return undefined
  // A target whose subjects are unknown is one domain more.
  const sides = [source, target.length > 0 ? target : ['']]
  const names = [...new Set(sides.flat())]
  if (source.length === 0 || names.length < 2 || names.length > LIMITS.classes) {
    throw new InputError(
      `adapt.domains: groups needs from 2 to ${formatCount(LIMITS.classes)} groups, and the data has ${formatCount(source.length)}.`,
    )
  }
  return { count: names.length, codes: sides.map((side) => side.map((name) => names.indexOf(name))) }
}

export const domainsOfRun = ({ settings, groupNames, test, target }: RunRecord): ReturnType<typeof domainsOf> =>
  domainsOf(settings, groupNames.data, target?.groupNames ?? (test ? groupNames.test : undefined))

export function adaptationWarnings({ data, test, target }: Planning): Warning[] {
  const scored = (test ?? data).index.hashes
  const seen = new Set(target?.index.hashes)
  const count = target ? scored.filter((hash) => seen.has(hash)).length : scored.length
  const which = target
    ? `${formatCount(count)} of the scored samples are in the target set, and so are`
    : 'The scored samples are'
  const message = `${which} seen in training, without their labels. The score holds for these very samples, and may not for new ones. Give other samples as adapt.target to avoid this.`
  return count > 0 ? [{ code: 'adapted-on-scored', message }] : []
}

export function adaptationOf(workspace: Workspace, record: RunRecord): Adaptation {
  const target = record.target ?? record.test
  const domains = domainsOfRun(record)
  const sides = [record.data, target ?? record.data].map(({ fingerprint, groups }, side) => ({
    groups: groups > 0 ? groupsPath(workspace.datasetFolder(fingerprint)) : null,
    codes: domains?.codes[side] ?? [],
  }))
  return {
    target: target && signalsPath(workspace.datasetFolder(target.fingerprint)),
    domains: domains ? { count: domains.count, sides } : null,
  }
}
