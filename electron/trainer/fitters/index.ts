import type { ModelName } from '#shared/experiment/catalogue'
import type { Fitter } from './fitter'
import { gradientFitter } from './gradient/fitter'

/** The first that fits a model trains it. */
const FITTERS: readonly Fitter[] = [gradientFitter]

export function fitterFor(model: ModelName): Fitter {
  const fitter = FITTERS.find((candidate) => candidate.fits(model))
  if (!fitter) throw new Error(`No fitter trains the model ${model}.`)
  return fitter
}
