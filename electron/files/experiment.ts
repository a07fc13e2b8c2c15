import { dirname } from 'node:path'
import { isDraft, PATH_KEYS, valueAt, withValue, type Draft } from '#shared/experiment/settings'
import { readDraft, type DraftFile } from '#shared/experiment/yaml'
import { LIMITS } from '#shared/limits'
import { unquoted } from '#shared/paths'
import { isRunId } from '#shared/runs/run-id'
import { EXAMPLE_PATH } from '#shared/samples/dataset'
import { flattenVaried } from '#shared/sweep/design'
import { absolutePath } from './disk'
import { readText } from './text'

export function anchorPaths(draft: Draft, folder: string): Draft {
  return PATH_KEYS.reduce((anchored, key) => {
    const path = valueAt(anchored, key)
    return typeof path === 'string' &&
      unquoted(path) !== '' &&
      path !== EXAMPLE_PATH &&
      !(key === 'warmStart.from' && isRunId(path))
      ? withValue(anchored, key, absolutePath(path, folder))
      : anchored
  }, draft)
}

/** The same for the values that a sweep tries. */
export const anchorVaried = (entries: [string, unknown][], folder: string): [string, unknown][] =>
  entries.map(([key, values]) => [
    key,
    Array.isArray(values) && PATH_KEYS.some((known) => known === key)
      ? values.map((value) => valueAt(anchorPaths(withValue({}, key, value), folder), key))
      : values,
  ])

/** Its paths start from the file. */
export function readExperimentFile(typed: string): DraftFile {
  const path = absolutePath(typed)
  const file = readDraft(readText(path, LIMITS.experimentBytes, 'an experiment'), typed)
  const draft = anchorPaths(file.draft, dirname(path))
  const vary = valueAt(file.draft, 'sweep.vary')
  if (!isDraft(vary)) return { ...file, draft }
  const varied = Object.fromEntries(anchorVaried(flattenVaried(vary), dirname(path)))
  return { ...file, draft: withValue(draft, 'sweep.vary', varied) }
}
