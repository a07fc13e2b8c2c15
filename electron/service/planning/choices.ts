// What the user chose for a run, apart from what was worked out. A new run starts from that, so nothing automatic is frozen.
import { isDeepStrictEqual } from 'node:util'
import { InputError } from '#shared/errors'
import { hasSlurmGpus } from '#shared/experiment/machine'
import { parseExperiment } from '#shared/experiment/parse'
import type { Settings } from '#shared/experiment/schema'
import { PATH_KEYS, SETTINGS, valueAt, withValue, type Draft } from '#shared/experiment/settings'
import type { RunRecord, Runtime } from '#shared/runs/record'
import { datasetKindOf, type DatasetInfo } from '#shared/samples/dataset'
import { leaksIn } from '#shared/samples/leaks'
import { DEFAULT_FOLDS, HABITS } from '#shared/samples/splits/resolve'
import { specOf, tasksOn } from '#shared/tasks/index'
import { settle } from './settle'

type Stored = RunRecord & { runtime: Runtime }

const KEYS = SETTINGS.map(({ key }) => key)

const differingKeys = (keys: readonly string[], a: unknown, b: unknown): string[] =>
  keys.filter((key) => !isDeepStrictEqual(valueAt(a, key), valueAt(b, key)))

const withValuesOf = (source: unknown, keys: readonly string[], draft: Draft): Draft =>
  keys.reduce((filled, key) => withValue(filled, key, valueAt(source, key)), draft)

/** For a record whose settings are changed on request, as by a resume with more epochs. Each change is a choice. */
export function withSettings<Own extends Pick<RunRecord, 'settings' | 'chosen'>>(record: Own, settings: Settings): Own {
  const changed = differingKeys(KEYS, record.settings, settings)
  return { ...record, settings, chosen: record.chosen && withValuesOf(settings, changed, record.chosen) }
}

/** As much of the dataset as the defaults go by, so that its files are not needed. */
function datasetOf({ data, classes, groupNames, settings }: Stored): DatasetInfo {
  const tallies = (names: readonly string[]): DatasetInfo['classes'] => names.map((name) => ({ name, count: 1 }))
  return {
    ...data,
    source: settings.data,
    classes: tallies(classes),
    groups: tallies(groupNames.data),
    labelKind: specOf(settings).defaultFor,
    columns: data.columns ?? null,
    format: '',
    cuts: null,
    testSibling: null,
    notes: [],
    warnings: [],
  }
}

/** In doubt the split stays as it was, so that the folds do. Data that 0.1.0 read, without conventions, may be split otherwise today. */
function splitWithoutUsual({ settings: { split }, data, warnings }: Stored): Draft {
  const isGrouped = data.groups > 1
  const usual = isGrouped ? 'group' : HABITS[datasetKindOf(data)].method(data.samples)
  if (!data.conventions || split.by !== usual || leaksIn(warnings).length > 0) return split
  const usualFolds = Math.min(DEFAULT_FOLDS, isGrouped ? data.groups : data.samples)
  const { by, folds, ...rest } = split
  return folds === usualFolds ? rest : { ...rest, folds }
}

/** For a run that has no record of its choices: few enough settings that none can go, and that still come to the run's own. */
function inferChoices(record: Stored): Draft {
  const { settings, runtime, code } = record
  const { task, data, split } = settings
  const dataset = datasetOf(record)
  const circumstances = {
    hasOwnModel: code?.defines.includes('model'),
    hasGpu: runtime.cards.length > 0 || hasSlurmGpus(settings),
  }
  const open = KEYS.filter((key) => !/^(name$|task$|data\.|split\.)/.test(key) && valueAt(settings, key) !== undefined)
  function unexplainedBy(choices: Draft): string[] {
    try {
      return differingKeys(open, settings, settle({ ...parseExperiment(choices), task }, dataset, split, circumstances))
    } catch (error) {
      if (error instanceof InputError) return open
      throw error
    }
  }

  let choices: Draft = { task, data, split: splitWithoutUsual(record) }
  // Most defaults follow from the model, so it comes first, and stays.
  if (unexplainedBy(choices).includes('model.name')) choices = withValuesOf(settings, ['model.name'], choices)
  const missing = (): string[] => unexplainedBy(choices).filter((key) => valueAt(choices, key) === undefined)
  for (let keys = missing(); keys.length > 0; keys = missing()) choices = withValuesOf(settings, keys, choices)
  // Some of those follow from others, as the rate does from the optimiser.
  for (const key of open.filter((own) => own !== 'model.name' && valueAt(choices, own) !== undefined)) {
    const fewer = withValue(choices, key, undefined)
    if (unexplainedBy(fewer).length === 0) choices = fewer
  }
  // The record does not say what the labels looked like, so a task that goes by them stays.
  const isOnlyTask = tasksOn(datasetKindOf(dataset)).length === 1
  return isOnlyTask ? withValue(choices, 'task', undefined) : choices
}

/** With the same seeds and split, so that a run of these pairs with the original. It has no name, and no fixed defaults. */
export function choicesOf(record: Stored): Draft {
  // The settings have the absolute paths, and follow data that has moved.
  const chosen = withValuesOf(record.settings, PATH_KEYS, record.chosen ?? inferChoices(record))
  const defaults = withValue(parseExperiment({ data: { path: '.' } }), 'data', undefined)
  const own = differingKeys(KEYS, chosen, defaults).filter((key) => key !== 'name')
  return withValuesOf(chosen, own, {})
}
