import { isUnscored, type AnyRun } from '../runs/run'
import { kindFactsOf, specOf } from '../tasks'

/** Null for a run that can be explained. */
export function whyNoExplanation(run: AnyRun): string | null {
  if (run.kind !== 'trained') {
    return `Run ${run.id} was imported, so Foldwise does not have its model, and cannot ask it about changed samples.`
  }
  if (!specOf(run.settings).savedOutputs) {
    const noun = kindFactsOf(run.settings).noun.toLowerCase()
    return `Run ${run.id} is on ${noun}, which have no channels, stretches or regions in common that could be swapped between them. Signals, images and tables can be explained.`
  }
  if (isUnscored(run)) {
    const other = run.refit ? `run ${run.refit.of}, which it was refitted from` : 'a run with folds or a test set'
    return `Run ${run.id} was trained on all its data, so no held-out sample is left to explain it with. Explain ${other}.`
  }
  return run.finishedFolds > 0 ? null : `No fold of run ${run.id} has finished, so there is no model to explain yet.`
}
