import type { Format } from '../format'
import { edfFormat } from './edf'

export const RECORDING_FORMATS: readonly Format[] = [edfFormat]
