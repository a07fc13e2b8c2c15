import { arffFormat } from '../arff'
import type { Format } from '../format'
import { tsFormat } from '../ts/ts'
import { csvFormat, excelFormat, parquetFormat, ucrFormat } from './delimited'

export const TABLE_FORMATS: readonly Format[] = [csvFormat, ucrFormat, excelFormat, parquetFormat, tsFormat, arffFormat]
