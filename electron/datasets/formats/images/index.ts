import type { Format } from '../format'

export const IMAGE_FORMATS: readonly Format[] = []
