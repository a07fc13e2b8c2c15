// Whose each sample of new data is, found as in the training data.
import { basename, extname } from 'node:path'
import type { Findings, RawSample, Source } from '../formats/reader'
import { mergeSubjects } from '../merging'
import { canonicalName, isMissingName, nameAt, NameColumn } from '../names'
import { personInIds } from '../roles/name-parts'
import { rolesOfPaths } from '../roles/paths'
import { keepsNames } from '../subjects'

export type Identified = Pick<RawSample, 'group' | 'origin' | 'id' | 'recording'>

function subjectsInPaths(samples: readonly Identified[], { like, literal }: Source): string[] | undefined {
  const files = [...new Set(samples.map(({ origin }) => origin?.[0] ?? ''))]
  const stems = files.map((file) => basename(file, extname(file)))
  const found = rolesOfPaths(files, stems, { like, literal, needsLabels: false, hasSubjects: false })
  if (found.isDoubtful || !(found.subjects ?? found.onlySubject)) return undefined
  const byFile = new Map(files.map((file, place) => [file, found.subjects?.[place] ?? found.onlySubject ?? '']))
  return samples.map(({ origin }) => byFile.get(origin?.[0] ?? '') ?? '')
}

function subjectsInIds(samples: readonly Identified[], { like }: Source): string[] | undefined {
  const known = like?.subjectPart
  if (known === undefined) return undefined
  const parts = (['recording', 'id'] as const).map((field) => {
    const ids = samples.flatMap((sample) => sample[field] ?? [])
    return ids.length === samples.length ? personInIds(ids, undefined, known) : undefined
  })
  return parts.find((part) => part?.key === known)?.values
}

function namesIn(samples: readonly Identified[], source: Source, findings: Findings): string[] | undefined {
  if (!findings.areGroupsFiles && samples.some(({ group }) => group)) return samples.map(({ group }) => group ?? '')
  return samples[0].origin ? subjectsInPaths(samples, source) : subjectsInIds(samples, source)
}

/** Undefined for a sample that names none. */
export function subjectsOf(samples: readonly Identified[], source: Source, findings: Findings): (string | undefined)[] {
  const given = namesIn(samples, source, findings)
  if (!given) return []
  const column = new NameColumn()
  for (const name of given) column.push(canonicalName(name), name)
  const named = keepsNames(source) ? column.finish() : mergeSubjects(column.finish())
  return given.map((_, sample) => nameAt(named, sample)).map((name) => (isMissingName(name) ? undefined : name))
}
