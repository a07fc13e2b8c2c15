import type { Format } from '../format'
import { brainVisionFormat } from './brainvision'
import { edfFormat } from './edf'
import { eeglabFormat } from './eeglab'
import { wfdbAnnotationsFormat, wfdbFormat } from './wfdb'

export const RECORDING_FORMATS: readonly Format[] = [
  edfFormat,
  brainVisionFormat,
  eeglabFormat,
  wfdbFormat,
  wfdbAnnotationsFormat,
]
