import type { Settings } from '#shared/experiment/schema'
import { blendFitter } from './blend/fitter'
import type { Fitter } from './fitter'
import { gradientFitter } from './gradient/fitter'

/** The first that fits a model trains it. */
const FITTERS: readonly Fitter[] = [blendFitter, gradientFitter]

export function fitterFor(settings: Settings): Fitter {
  const fitter = FITTERS.find((candidate) => candidate.fits(settings))
  if (!fitter) throw new Error(`No fitter trains the model ${settings.model.name}.`)
  return fitter
}
