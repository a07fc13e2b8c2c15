// Whom each volume is of: by a manifest, a setting, DICOM's patient or the names, in that order.
import { basename } from 'node:path'
import type { Conventions } from '#shared/samples/dataset'
import { FIXED_BY_FORMAT, type RoleEntry } from '#shared/samples/roles'
import type { FilteredSource } from '../../formats/reader'
import { canonicalName, NameColumn } from '../../names'
import { OriginTable } from '../../origins'
import { rolesOfPaths } from '../../roles/paths'
import { refuseUnusedRoles } from '../../roles/table'
import { PATIENT_NOTE, PATIENT_ROLE, pseudonyms, STUDY_NOTE } from '../formats/dicom/patient'
import type { VolumeFile } from '../formats/format'
import type { VolumeListing } from './listed'

const PARTS: RoleEntry[] = [
  { name: 'images', role: 'signal', why: FIXED_BY_FORMAT },
  { name: 'masks', role: 'label', why: FIXED_BY_FORMAT },
]

export interface Identified {
  groups: NameColumn
  origins: OriginTable
  areGroupsFiles: boolean
  conventions: Conventions
  notes: string[]
}

/** The slices of a study that was anonymised are still one patient's. Some anonymisers give all one study too. */
function areStudiesShared(headers: readonly VolumeFile['patient'][]): boolean {
  const studies = headers.flatMap((own) => (own?.study && own.key === undefined ? own.study : []))
  const { size } = new Set(studies)
  return size > 1 && size < studies.length
}

export function identify(
  { cases, roles: listedRoles = PARTS }: VolumeListing,
  { like, ...source }: FilteredSource,
  headers: readonly VolumeFile['patient'][],
): Identified {
  const names = cases.map(({ name }) => name)
  const isListed = cases[0].subject !== undefined
  const pathsWith = (hasSubjects: boolean): ReturnType<typeof rolesOfPaths> =>
    rolesOfPaths(
      names,
      names.map((name) => basename(name)),
      { ...source, subject: isListed ? undefined : source.subject, needsLabels: false, hasSubjects },
    )
  const hasPatients = headers.some((own) => own?.key !== undefined)
  const usesStudies = areStudiesShared(headers) && (hasPatients || !pathsWith(false).subjects)
  const patients = headers.map((own) => {
    const key = own?.key ?? (usesStudies ? own?.study : undefined)
    return own && key ? { key, study: own.study } : undefined
  })
  const usesPatients = !isListed && patients.some(Boolean) && !pathsWith(true).subjects
  const paths = pathsWith(isListed || (usesPatients && patients.every(Boolean)))
  const roles = [...listedRoles, ...paths.entries, ...(usesPatients ? [PATIENT_ROLE] : [])]
  refuseUnusedRoles({ ...source, like }, roles)

  const groups = new NameColumn()
  const origins = new OriginTable()
  const pseudonymOf = source.pseudonymOf ?? pseudonyms()
  for (const [sample, listed] of cases.entries()) {
    const patient = usesPatients ? patients[sample] : undefined
    const group =
      listed.subject ?? (patient && pseudonymOf(patient.key, patient.study)) ?? paths.subjects?.[sample] ?? listed.name
    groups.push(canonicalName(group), group)
    origins.push({
      id: listed.name,
      session: listed.session ?? paths.sessions?.[sample],
      cells: [...(listed.cells ?? []), ...paths.cellsOf(sample)],
    })
  }
  const notes = usesPatients && hasPatients ? [PATIENT_NOTE] : []
  if (usesPatients && usesStudies) notes.push(STUDY_NOTE)
  if (usesPatients && cases.length > 1 && groups.distinct === 1) {
    notes.push(
      'All have one PatientID. If an anonymiser wrote that for several patients, name them with data.subject or in a manifest.',
    )
  }
  return {
    groups,
    origins,
    areGroupsFiles: !isListed && !usesPatients && !paths.subjects,
    conventions: { roles, ...(paths.subjectPart && { subjectPart: paths.subjectPart }) },
    notes,
  }
}
