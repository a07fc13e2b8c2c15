// An experiment from a file and the command line's changes to it.
import { InputError } from '#shared/errors'
import { parseExperiment } from '#shared/experiment/parse'
import type { Experiment } from '#shared/experiment/schema'
import {
  isDraft,
  SETTINGS,
  valueAt,
  valueFromText,
  withValue,
  type Draft,
  type Setting,
} from '#shared/experiment/settings'
import type { DraftFile } from '#shared/experiment/yaml'
import { quote } from '#shared/format'
import { flattenVaried } from '#shared/sweep/design'
import { valuesFromText } from '#shared/sweep/text'
import { parseSweep } from '#shared/sweep/trials'
import { anchorPaths, anchorVaried, readExperimentFile } from '../files/experiment'

const ASSIGNMENT = /^([\w.-]{1,100})=(.*)$/s
const ON_THE_COMMAND_LINE = 'On the command line: '

function kindOf(key: string): Setting['kind'] {
  if (key.startsWith('sweep.')) return key === 'sweep.stopPoor' ? 'switch' : 'number'
  return SETTINGS.find((setting) => setting.key === key)?.kind ?? 'text'
}

/** `changes` are KEY=VALUE. Their paths start from where the user stands; the file's start from the file. */
function loadDraft(path: string | undefined, changes: readonly string[]): DraftFile {
  const file = path === undefined ? undefined : readExperimentFile(path)
  let draft = file?.draft ?? {}
  const changed: string[] = []
  for (const change of changes) {
    const [, key, text] = ASSIGNMENT.exec(change) ?? []
    if (!key) throw new InputError(`--set takes KEY=VALUE, as in --set train.epochs=5, not ${quote(change)}.`)
    draft = withValue(draft, key, valueFromText(kindOf(key), text))
    changed.push(key)
  }
  const isChanged = (key: string): boolean =>
    changed.some((other) => `${other}.`.startsWith(`${key}.`) || key.startsWith(`${other}.`))
  return {
    draft: anchorPaths(draft, process.cwd()),
    locate: (key) => (isChanged(key) ? ON_THE_COMMAND_LINE : (file?.locate(key) ?? '')),
  }
}

export function loadExperiment(path: string | undefined, changes: readonly string[]): Experiment {
  const { draft, locate } = loadDraft(path, changes)
  return parseExperiment(draft, locate)
}

/** `options` are keys of the sweep section, and `varied` are KEY=VALUES. Checked here, where the lines are known. */
export function loadSweep(
  path: string | undefined,
  changes: readonly string[],
  options: Draft,
  varied: readonly string[],
): { draft: Draft; trials: Experiment[] } {
  const file = loadDraft(path, changes)
  const inFile = valueAt(file.draft, 'sweep.vary')
  const typed = varied.map((change): [string, unknown] => {
    const [, key, text] = ASSIGNMENT.exec(change) ?? []
    if (!key) throw new InputError(`--vary takes KEY=VALUES, as in --vary model.name=fcn,mlp, not ${quote(change)}.`)
    return [key, valuesFromText(kindOf(key), text)]
  })
  const twice = typed.find(([key], index) => typed.findIndex(([other]) => other === key) < index)
  if (twice) throw new InputError(`--vary names ${twice[0]} twice. Give all its values at once.`)
  const vary = [...(isDraft(inFile) ? flattenVaried(inFile) : []), ...anchorVaried(typed, process.cwd())]
  const given = Object.entries({ ...options, vary: vary.length > 0 ? Object.fromEntries(vary) : undefined }).filter(
    ([, value]) => value !== undefined,
  )
  const draft = given.reduce((changed, [key, value]) => withValue(changed, `sweep.${key}`, value), file.draft)

  const fromOptions = [
    ...given.map(([key]) => key).filter((key) => key !== 'vary'),
    ...typed.map(([key]) => `vary.${key}`),
  ]
  const { trials } = parseSweep(draft, (key) =>
    fromOptions.some((own) => `${key}.`.startsWith(`sweep.${own}.`)) ? ON_THE_COMMAND_LINE : file.locate(key),
  )
  return { draft, trials }
}
