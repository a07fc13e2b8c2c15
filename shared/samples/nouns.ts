// What a dataset's own columns call those who were measured.
import type { DatasetInfo } from './dataset'

/** Each takes an s in the plural. */
const SUBJECT_NOUNS = /patient|participant|volunteer|speaker|donor|animal|user|site/

/** In the singular. */
export function subjectNoun({
  areGroupsFiles,
  conventions,
}: Pick<DatasetInfo, 'areGroupsFiles' | 'conventions'>): string {
  if (areGroupsFiles) return 'recording'
  const column = conventions?.roles.find(({ role }) => role === 'subject')?.name ?? ''
  return SUBJECT_NOUNS.exec(column.toLowerCase())?.[0] ?? 'subject'
}
