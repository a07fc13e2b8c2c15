// The outputs of the tasks that learn from labels, and what their data must have for that.
import { InputError } from '#shared/errors'
import { listSome, plural, quote, quoterFor } from '#shared/format'
import { LIMITS } from '#shared/limits'
import { UNLABELLED, type TargetColumn } from '#shared/samples/dataset'
import { compareNames } from '../../datasets/names'
import type { OpenDataset } from '../data/open-data'
import type { Planning } from './task-service'

const labelledSets = ({ data, test }: Planning): OpenDataset[] => (test ? [data, test] : [data])

function refuseUnlabelled(planning: Planning): void {
  for (const { source, classes } of labelledSets(planning)) {
    const lacking = source.unlabelled && classes.find(({ name }) => name === UNLABELLED)
    if (!lacking) continue
    throw new InputError(
      `${source.path}: ${plural(lacking.count, 'sample has', 'samples have')} no label, and the task ${planning.settings.task} needs them all.`,
    )
  }
}

/** Of the data and the test set together. */
export function allClasses(planning: Planning): string[] {
  const names = [...new Set(labelledSets(planning).flatMap(({ classes }) => classes.map(({ name }) => name)))]
  if (names.length > LIMITS.classes) {
    throw new InputError(`The data and the test set have more than ${LIMITS.classes} classes between them.`)
  }
  return names.sort(compareNames)
}

export function classesToLearn(planning: Planning): string[] {
  const { data } = planning
  const obstacle = labelledSets(planning).find(({ whyNoClasses }) => whyNoClasses)?.whyNoClasses
  if (obstacle) throw new InputError(obstacle)
  refuseUnlabelled(planning)
  if (data.classes.length < 2) {
    throw new InputError(`${data.source.path}: every sample has the same label, so there is nothing to learn.`)
  }
  return allClasses(planning)
}

/** `wanted` says what the task's labels look like, for data that has others. */
export function targetsToLearn(planning: Planning, wanted: string): TargetColumn[] {
  const { data, settings } = planning
  for (const { source, classes, targets } of labelledSets(planning)) {
    if (targets) continue
    const names = classes.map(({ name }) => name)
    const some = listSome(names.map(quoterFor(names)), 3)
    throw new InputError(`${source.path}: its labels are ${some}, and the task ${settings.task} needs ${wanted}.`)
  }
  refuseUnlabelled(planning)
  const { targets = [] } = data
  const constant = targets.find(({ least, most }) => least === most)
  if (constant) {
    throw new InputError(
      `${data.source.path}: ${quote(constant.name)} is the same for every sample, so there is nothing to learn of it.`,
    )
  }
  return targets
}
