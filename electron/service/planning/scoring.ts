// What a run will be scored on, and whether its data allows that.
import { mean } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { choosesThreshold, needsValidation } from '#shared/experiment/applies'
import { isNetwork } from '#shared/experiment/network'
import type { Settings } from '#shared/experiment/schema'
import { isForVerdicts } from '#shared/experiment/scoring'
import { listSome, plural, quote } from '#shared/format'
import type { Run } from '#shared/runs/run'
import type { Warning } from '#shared/samples/dataset'
import { describePositive } from '#shared/scores/decision'
import { positiveClassOf } from '#shared/scores/scoring'
import { leadingUnits, mixedUnits } from '#shared/scores/units'
import { usesSetting } from '#shared/tasks/index'
import type { OpenDataset } from '../data/open-data'

/** Up to this share of subjects with several labels, those are more likely slips than the design. */
const FEW = 0.2

/** Below this share of the samples, a class is rare enough to need a threshold. */
const RARE = 0.4

function mixedSubjects({ index, groups }: OpenDataset): string[] {
  return index.groups ? [...mixedUnits(index, index.groups)].map((group) => quote(groups[group].name)) : []
}

function* mixedWarnings(settings: Settings, dataset: OpenDataset): Generator<Warning> {
  if (!usesSetting(settings, 'score.unit') || settings.score?.unit) return
  const mixed = mixedSubjects(dataset)
  if (mixed.length === 0 || mixed.length > FEW * dataset.groups.filter(({ count }) => count > 1).length) return
  yield {
    code: 'mixed-subjects',
    message: `Every subject has one label but ${listSome(mixed)}, so the score is of single samples. If that is a slip, mend it to have a score by subject.`,
  }
}

function refuseUnit({ score }: Settings, dataset: OpenDataset): never {
  const mixed = score?.unit === 'subject' ? mixedSubjects(dataset) : []
  const which = mixed.length > 0 ? ` There are several in ${listSome(mixed)}.` : ''
  throw new InputError(
    `${dataset.source.path}: score.unit is ${score?.unit}, which takes two ${score?.unit}s or more that each have one label.${which} Leave score.unit out.`,
  )
}

/**
 * The mean over a subject's samples lies near the share of each class, so a rare class may be the likeliest for nobody,
 * however well the subjects are ranked. A network that was told to keep no inner split has nothing to choose on.
 */
function needsThreshold(settings: Settings, classes: readonly string[], { index }: OpenDataset): boolean {
  if (settings.score?.threshold || !usesSetting(settings, 'score.positive') || classes.length !== 2) return false
  if (isNetwork(settings) && !needsValidation(settings)) return false
  const units = leadingUnits(settings, index)
  const share = index.labels.filter((label) => label === 0).length / index.labels.length
  return units !== undefined && new Set(units.numbers).size < index.labels.length && Math.min(share, 1 - share) < RARE
}

/** A threshold is about one class, so that is kept with it. */
export function settleScoring(
  settings: Settings,
  classes: readonly string[],
  data: OpenDataset,
  test: OpenDataset | null,
): { score: Settings['score']; notes: string[]; warnings: Warning[] } {
  const isRare = needsThreshold(settings, classes, data)
  const score: Settings['score'] = isRare
    ? { ...settings.score, threshold: 'youden', thresholdFor: 'verdicts' }
    : settings.score
  const positive = positiveClassOf(settings, classes)
  if (score?.threshold && positive === undefined) {
    throw new InputError(`A threshold is about one class, and there are ${classes.length}. Name it in score.positive.`)
  }
  for (const dataset of test ? [data, test] : [data]) {
    if ((score?.unit ?? 'sample') !== 'sample' && !leadingUnits(settings, dataset.index)) refuseUnit(settings, dataset)
  }
  if (isForVerdicts(score) && !leadingUnits(settings, data.index)) {
    throw new InputError(
      `${data.source.path}: score.thresholdFor is verdicts, but the score is of single samples. Leave score.thresholdFor out.`,
    )
  }
  const units = leadingUnits(settings, (test ?? data).index)
  const count = new Set(units?.numbers).size
  return {
    score: score?.threshold && positive !== undefined ? { ...score, positive: classes[positive] } : score,
    warnings: [...mixedWarnings(settings, test ?? data)],
    notes: [
      ...(units ? [`Each of the ${plural(count, units.unit)} has one label, so the score is by ${units.unit}.`] : []),
      ...(positive === undefined ? [] : [describePositive(classes[positive])]),
      ...(isRare ? ['One class is rare, so each fold chooses a threshold for its verdicts on inner data.'] : []),
    ],
  }
}

/** A network's refit has no inner split, so it takes the mean of the thresholds that the folds chose on theirs. */
export function scoringOfRefit({ settings, folds }: Run): Pick<Settings, 'score'> {
  if (!isNetwork(settings) || !choosesThreshold(settings)) return {}
  const { sensitivity, ...kept } = settings.score ?? {}
  return { score: { ...kept, threshold: 'fixed', cutoff: mean(folds.flatMap(({ threshold }) => threshold ?? [])) } }
}
