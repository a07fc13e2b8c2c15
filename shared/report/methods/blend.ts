// What the models without gradients were, and how they were tuned and blended.
import type { MemberName } from '../../experiment/catalogue'
import { membersOf } from '../../experiment/network'
import { plural } from '../../format'
import { NETWORK, RIDGE, TREES } from '../../members/cost'
import type { Run } from '../../runs/run'
import { reportOf } from '../../tasks/reports'
import { innerUnits } from '../design-methods'
import { cite } from '../references'
import { listOf } from '../words'
import { ofBlends } from './clause'

const FOREST = `${TREES.count} extremely randomised trees (${cite('extraTrees')})`
const TRAINED = `trained with AdamW (${cite('adamw')}) on four fifths of the training set for ${NETWORK.epochs} epochs and at least ${plural(NETWORK.fewestSteps, 'step')}`

interface MemberWords {
  short: string
  full: string
  hasRidge?: boolean
}

const MEMBERS: Record<MemberName, MemberWords> = {
  ridge: { short: 'ridge regression', full: 'ridge regression on the input values', hasRidge: true },
  extra_trees: { short: 'trees', full: `a forest of ${FOREST} on the input values` },
  features: {
    short: 'classical features',
    full: `time-domain features (${cite('timeDomain')}) and band powers (${cite('welch')})`,
  },
  minirocket: { short: 'MiniRocket', full: `MiniRocket (${cite('minirocket')}) with ridge regression`, hasRidge: true },
  tangent: {
    short: 'tangent space',
    full: `ridge regression on shrinkage estimates (${cite('shrinkage')}) of the broadband and band-wise channel covariances, projected to the Riemannian tangent space (after ${cite('tangent')})`,
    hasRidge: true,
  },
  quant: { short: 'QUANT', full: `QUANT (${cite('quant')}) with ${FOREST}` },
  shapelets: {
    short: 'shapelets',
    full: `a random dilated shapelet transform (after ${cite('shapelets')}) with ridge regression`,
    hasRidge: true,
  },
  multirocket_hydra: {
    short: 'MultiRocket-Hydra',
    full: `MultiRocket (${cite('multirocket')}) and Hydra (${cite('hydra')}) with one ridge regression`,
    hasRidge: true,
  },
  compact_cnn: { short: 'convolutional network', full: `a network of four convolutional layers, ${TRAINED}` },
  mlp: { short: 'perceptron', full: `a multilayer perceptron of three dense layers, ${TRAINED}` },
}

function memberWords(member: MemberName, { settings: { model, preprocess } }: Run): MemberWords {
  if (member !== 'features') return MEMBERS[member]
  const learner = {
    linear: 'ridge regression',
    trees: `a forest of ${FOREST}`,
    either: `ridge regression or ${FOREST}, whichever had the smaller inner error,`,
  }[model.learner ?? 'either']
  const inputs = preprocess.normalize === 'per-feature' ? "the table's columns" : MEMBERS.features.full
  return { ...MEMBERS.features, full: `${learner} on ${inputs}`, hasRidge: model.learner !== 'trees' }
}

const wordsOfMembers = (run: Run): MemberWords[] => membersOf(run.settings).map((member) => memberWords(member, run))

function modelling(run: Run): string {
  const each = wordsOfMembers(run).map(({ full }) => full)
  const seed = `The random seed was ${run.settings.seed}`
  if (each.length === 1) return `the model was ${each[0]}. ${seed}`
  const numbered = each.map((words, place) => `(${place + 1}) ${words}`)
  return `the model was a weighted blend of ${each.length} members: ${numbered.join('; ')}. ${seed}`
}

function tuning(run: Run): string | undefined {
  const { settings, folds } = run
  const { calibration } = reportOf(settings)
  const members = wordsOfMembers(run)
  const ridges = members.filter(({ hasRidge }) => hasRidge).length
  const isCut = folds.some(({ sizes }) => sizes.train > RIDGE.mostDual)
  const balanced = settings.train.classWeights ? ' with all classes weighted equally' : ''
  const purposes = listOf([
    ridges > 0 &&
      `choose ${ridges > 1 ? 'each' : 'the'} ridge penalty${isCut ? ` (for at most ${plural(RIDGE.mostPrimal, 'feature')})` : ''}`,
    calibration && `calibrate probabilities${balanced} by ${calibration}`,
    members.length > 1 && 'weight the members',
  ])
  const units = innerUnits(run)
  const leaving = units === 'samples' ? '' : `, leaving out whole ${units},`
  return purposes ? `an inner cross-validation within each training set${leaving} served to ${purposes}` : undefined
}

function weighing(run: Run): string | undefined {
  if (membersOf(run.settings).length === 1) return undefined
  const weights = (run.members ?? [])
    .filter(({ folds }) => folds > 0)
    .map(({ name, weight }) => `${MEMBERS[name].short} ${weight.toFixed(2)}`)
  const means = weights.length > 0 ? ` (mean weights: ${weights.join(', ')})` : ''
  return `a member's weight was inversely proportional to the fourth power of its inner mean squared error${means}`
}

function limiting({ settings: { train }, folds }: Run): string | undefined {
  const cut = folds.filter(({ endedBy }) => endedBy === 'time limit').length
  return cut > 0
    ? `${cut} of ${plural(folds.length, 'fold')} omitted some members, to keep to a limit of ${plural(train.minutes ?? 0, 'minute')}`
    : undefined
}

export const BLEND_CLAUSES = {
  model: [ofBlends(modelling)],
  selection: [tuning, weighing, limiting].map(ofBlends),
}
