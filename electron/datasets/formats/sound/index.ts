import type { Format } from '../format'

export const SOUND_FORMATS: readonly Format[] = []
