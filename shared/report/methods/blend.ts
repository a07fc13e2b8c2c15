// The clauses of the methods paragraph for the models without gradients, and for their blend.
import { sum } from '../../arrays'
import type { MemberName } from '../../experiment/catalogue'
import { membersOf } from '../../experiment/network'
import { plural } from '../../format'
import { NETWORK, RIDGE, TREES } from '../../members/cost'
import type { Run } from '../../runs/run'
import { reportOf } from '../../tasks/reports'
import { listOf } from '../words'

const FOREST = `${TREES.count} extremely randomised trees`
const TRAINED = `trained with AdamW for ${NETWORK.epochs} epochs, and at least ${plural(NETWORK.fewestSteps, 'step')}, without a fifth of the training part`

const WORDS: Record<MemberName, string> = {
  ridge: 'a ridge on the values',
  extra_trees: `${FOREST} on the values`,
  features: "Hudgins' time-domain features and Welch's band powers",
  minirocket: 'MiniRocket (Dempster and others, 2021) with a ridge',
  tangent:
    'a ridge on OAS-shrunk covariances of the signal and of its frequency bands, in the Riemannian tangent space',
  quant: `QUANT (Dempster and others, 2024) with ${FOREST}`,
  shapelets: 'random dilated shapelets (after Guillaume and others, 2022) with a ridge',
  multirocket_hydra: 'MultiRocket (Tan and others, 2022) and Hydra (Dempster and others, 2023) with one ridge',
  compact_cnn: `a network of four convolutions, ${TRAINED}`,
  mlp: `a network of three dense layers, ${TRAINED}`,
}

function memberWords(member: MemberName, { settings: { model, preprocess } }: Run): string {
  if (member !== 'features') return WORDS[member]
  const learner = {
    linear: 'a ridge',
    trees: FOREST,
    either: `a ridge or ${FOREST}, whichever had the smaller inner error`,
  }
  return `${preprocess.normalize === 'per-feature' ? "the table's columns" : WORDS.features} with ${learner[model.learner ?? 'either']}`
}

function modelling(run: Run): string {
  const { settings, members = [] } = run
  const each = membersOf(settings).map((member) => memberWords(member, run))
  if (each.length === 1) return `the model was ${each[0]} (seed ${settings.seed})`
  const weights = members.filter(({ folds }) => folds > 0).map(({ name, weight }) => `${name} ${weight.toFixed(2)}`)
  const means = weights.length > 0 ? ` (on average ${listOf(weights)})` : ''
  return `the model was a blend (seed ${settings.seed}) of ${each.join('; ')}. In each fold they were weighed by one over the fourth power of their inner squared errors${means}`
}

function tuning({ settings, data, folds }: Run): string {
  const { calibration } = reportOf(settings)
  const units = data.groups > 0 ? 'whole groups' : 'samples, or sets of related ones,'
  const isCut = folds.some(({ sizes }) => sizes.train > RIDGE.mostDual)
  const balanced = settings.train.classWeights ? ', with all classes weighing the same' : ''
  const done = listOf([
    `any ridge's penalty was chosen${isCut ? `, for at most ${plural(RIDGE.mostPrimal, 'feature')},` : ''}`,
    calibration && `probabilities were calibrated by ${calibration}${balanced},`,
  ])
  return `within each training part, ${done} by leaving ${units} out`
}

function limiting({ settings: { train }, folds }: Run): string | undefined {
  const cut = sum(folds.map(({ endedBy }) => Number(endedBy === 'time limit')))
  return cut > 0
    ? `${cut} of ${plural(folds.length, 'fold')} did without some members, to keep to ${plural(train.minutes ?? 0, 'minute')}`
    : undefined
}

export const BLEND_CLAUSES = [modelling, tuning, limiting]
