import type { Format } from '../format'
import { brainVisionFormat } from './brainvision'
import { edfFormat } from './edf'

export const RECORDING_FORMATS: readonly Format[] = [edfFormat, brainVisionFormat]
