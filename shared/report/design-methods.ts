// The methods' words for how the data was divided.
import { isNetwork } from '../experiment/network'
import { valueToText } from '../experiment/settings'
import type { ScoredRun } from '../runs/run'
import { reportOf } from '../tasks/reports'

export function folding(run: ScoredRun): string {
  const { test } = run
  if (run.kind === 'trained' && run.refit) {
    const folds = `the folds of run ${run.refit.of}`
    const how = isNetwork(run.settings) ? `for as long as ${folds} had done best with` : `as in ${folds}`
    return `one model was refitted on all the data, ${how}, and ${test ? 'scored on the fixed test set' : 'not scored'}`
  }
  const { by, folds, repeats, seed, cuts } = run.settings.split
  const { strata = 'class' } = reportOf(run.settings)
  const how = {
    group: `of whole groups, balanced by ${strata} as far as they allowed`,
    'leave-one-group-out': 'of one group each',
    related: 'of whole recordings and whole sets of overlapping or copied samples',
    blocks: 'of blocks of time, leaving a gap at each join out of training',
    stratified: `stratified by ${strata}, without regard to groups`,
    random: 'drawn at random, without regard to groups',
    cuts: `cut from the file's order at ${valueToText(cuts)}`,
    file: 'read from a file',
    none: '',
  }[by]
  const times = repeats > 1 ? `, repeated ${repeats} times` : ''
  if (test && folds === 1 && by !== 'cuts' && by !== 'file') {
    return `one model was fitted on the data${times}, and scored on the fixed test set`
  }
  if (by === 'none') return 'one model was fitted on all the data, and not scored'
  const parts = folds === 1 ? `one part was held out, ${how}` : `the data was divided into ${folds} folds ${how}`
  const scored = test
    ? "each fold's model was scored on the fixed test set"
    : 'each model was scored once, on the part held out from it'
  return `${parts} (split seed ${seed})${times}, and ${scored}`
}
