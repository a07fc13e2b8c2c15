import { arffFormat } from '../arff'
import type { Format } from '../format'
import { tsFormat } from '../ts'
import { csvFormat, ucrFormat } from './delimited'

export const TABLE_FORMATS: readonly Format[] = [csvFormat, ucrFormat, tsFormat, arffFormat]
