// What Start will do, in one sentence of a researcher's words.
import { isNetwork } from '#shared/experiment/network'
import type { Settings } from '#shared/experiment/schema'
import { listSome, plural } from '#shared/format'
import { sampleNoun } from '#shared/report/words'
import type { Plan } from '#shared/runs/run'
import type { DatasetInfo } from '#shared/samples/dataset'
import { subjectNoun } from '#shared/samples/nouns'
import { isPerSubject } from '#shared/samples/splits/designs'
import type { TaskName } from '#shared/tasks/index'
import { reportOf } from '#shared/tasks/reports'

interface About {
  settings: Settings
  dataset: DatasetInfo
  /** These two are in the singular. */
  sample: string
  subject: string
  /** What is kept from the model of the samples that score it, and whether that is everything. */
  leftOut: string
  isUnseen: boolean
}

const tellApart = ({ dataset }: About): string => `tell the ${plural(dataset.classes.length, 'class', 'classes')} apart`

function targetsOf({ targets = [] }: DatasetInfo): string {
  return listSome(
    targets.map(({ name }) => `“${name}”`),
    3,
  )
}

const AIMS: Record<TaskName, (about: About) => string> = {
  classify: tellApart,
  adapt: (about) => `${tellApart(about)} while adapting to the new data`,
  regress: ({ dataset }) => `predict ${targetsOf(dataset)}`,
  multilabel: ({ sample }) => `find the labels of each ${sample}`,
  autoencode: ({ sample }) => `compress and rebuild each ${sample}`,
  segment: ({ sample }) => `draw the mask of each ${sample}`,
  suggest: () => 'predict the next turn',
}

function valuesLeftOut({ column = 'session', holdOut, folds }: Settings['split']): string {
  if (holdOut) return `${column} ${listSome(holdOut.map(String))}`
  return folds === 1 ? `the last ${column}` : `each ${column} in turn`
}

/** What follows "score it on". Only the splits that keep relatives together promise anything new. */
const SCORED: Record<Exclude<Settings['split']['by'], 'none'>, (about: About) => string> = {
  group: ({ subject, isUnseen, leftOut }) => `${subject}s ${isUnseen ? 'that it has never seen' : leftOut}`,
  'leave-one-group-out': ({ subject, leftOut }) => `each ${subject} in turn, ${leftOut}`,
  related: ({ sample, leftOut }) => `${sample}s ${leftOut}, along with any that overlap or copy them`,
  blocks: ({ settings, leftOut }) => `stretches of ${reportOf(settings).blocksOf ?? 'time'} ${leftOut}`,
  stratified: ({ sample, leftOut }) => `${sample}s ${leftOut}`,
  random: ({ sample, leftOut }) => `${sample}s ${leftOut} at random`,
  cuts: ({ leftOut }) => `each part between your cuts, ${leftOut}`,
  file: ({ sample }) => `the ${sample}s that your file of folds holds out`,
  'within-subject': ({ subject }) => `other runs or times of the same ${subject}`,
  session: ({ settings, leftOut }) => `${valuesLeftOut(settings.split)}, ${leftOut}`,
  time: () => 'later times than those it was trained on',
  column: ({ settings, leftOut }) => `${valuesLeftOut(settings.split)}, ${leftOut}`,
}

/** Adapting shows a network the scored samples without their labels. A leak may have shown it anything. */
function promisesOf({ warnings, leaks }: Plan): Pick<About, 'leftOut' | 'isUnseen'> {
  const isAdaptedOn = warnings.some(({ code }) => code === 'adapted-on-scored')
  return {
    leftOut: isAdaptedOn ? 'whose labels are left out of training' : 'left out of training',
    isUnseen: !isAdaptedOn && leaks.length === 0,
  }
}

function modelWords(settings: Settings): string {
  const { name, members = [] } = settings.model
  if (name === 'custom') return 'your own network'
  if (members.length > 1) return `a blend of ${members.length} models`
  return `the ${isNetwork(settings) ? 'network' : 'model'} ${members.at(0) ?? name}`
}

function scoringWords({ folds }: Plan, about: About, scored: string): string {
  const { by, repeats } = about.settings.split
  const { test } = folds[0].sizes
  if (test > 0) {
    const eachTime = folds.length > 1 ? `, once for each of ${plural(folds.length, 'fold')}` : ''
    return `and score ${scored} on the ${plural(test, about.sample)} of the test set${eachTime}`
  }
  if (by === 'none') return 'with nothing left out, so there will be no score'
  const each = folds.length / repeats
  const inFolds = each > 1 ? `, in ${plural(each, 'fold')}` : ''
  return `and score ${scored} on ${SCORED[by](about)}${inFolds}${repeats > 1 ? `, ${repeats} times over` : ''}`
}

/** With `trials`, the plan is that of a sweep's first. */
export function describePlan(plan: Plan, dataset: DatasetInfo, trials?: number): string {
  const { settings } = plan
  const sample = sampleNoun({ data: { ...dataset, groups: dataset.groups.length }, settings })
  const isEachAFile = dataset.areGroupsFiles && dataset.groups.length === dataset.samples
  const about = { settings, dataset, sample, subject: isEachAFile ? sample : subjectNoun(dataset), ...promisesOf(plan) }
  const model = trials ? plural(trials, 'variant') : modelWords(settings)
  const forEach = isPerSubject(settings.split) ? ` for each ${about.subject}` : ''
  const scoring = scoringWords(plan, about, trials ? 'the best' : 'it')
  return `Foldwise will train ${model}${forEach} to ${AIMS[settings.task](about)}, ${scoring}.`
}
