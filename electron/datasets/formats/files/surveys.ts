// What is settled from all of a dataset's files before any is read, such as the roles of their columns.
import { InputError } from '#shared/errors'
import { quote } from '#shared/format'
import type { RoleEntry } from '#shared/samples/roles'
import { isLabelPattern } from '../../roles/name-labels'
import type { Format } from '../format'
import type { Findings, Source } from '../reader'
import { FROM_FOLDER } from '../tables/point-columns'
import type { Entry } from './entry'
import { FROM_TRIGGERS } from './labelling'

export const hasColumns = (file?: { format: Format }): boolean => file?.format.surveyColumns !== undefined

/** Where the files have no columns, an option that names one would do nothing. */
export function refuseIdleColumns(entries: readonly Entry[], source: Source, place: string): void {
  if (source.forModel || entries.some((entry) => hasColumns(entry) || entry.format.narrow || entry.format.readTrials)) {
    return
  }
  const hasLabels =
    source.label === FROM_FOLDER ||
    source.label === FROM_TRIGGERS ||
    isLabelPattern(source.label) ||
    entries.some(({ annotations }) => hasColumns(annotations))
  const key = (['label', 'group'] as const).find(
    (one) => source[one] !== undefined && !source.inManifest?.includes(one) && !(one === 'label' && hasLabels),
  )
  if (key) {
    throw new InputError(`${place}: there is no column named ${quote(String(source[key]))} (data.${key}).`)
  }
}

/** Undefined if no file has columns. */
export function surveyColumns(
  entries: readonly Entry[],
  source: Source,
  hasSubjects: boolean,
): RoleEntry[] | undefined {
  const survey = entries.find(hasColumns)?.format.surveyColumns
  const paths = entries.flatMap(({ path, format }) => (format.surveyColumns === survey ? path : []))
  return survey?.(paths, source, hasSubjects)
}

export function surveyFiles(
  entries: readonly Entry[],
  source: Source,
  findings: Findings,
): Partial<Source> | undefined {
  const survey = entries.find(({ format }) => format.survey)?.format.survey
  const files = entries.filter(({ format }) => format.survey === survey)
  return survey?.(files, source, findings)
}
