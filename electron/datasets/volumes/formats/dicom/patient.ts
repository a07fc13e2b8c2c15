// Tells patients apart without saying who they are.
import { createHash } from 'node:crypto'
import type { DataSet } from 'dicom-parser'
import { FIXED_BY_FORMAT, type RoleEntry } from '#shared/samples/roles'

export const PATIENT_ROLE: RoleEntry = { name: 'DICOM patient', role: 'subject', why: FIXED_BY_FORMAT }
export const PATIENT_NOTE = "DICOM's patients are the subjects, under pseudonyms."
export const STUDY_NOTE = 'Where DICOM names no patient, each study is a subject.'

const ID = 'x00100020'
const NAME = 'x00100010'
/** With the birth date, and the other IDs and names. */
const IDENTIFYING = [ID, NAME, 'x00100030', 'x00101000', 'x00101001', 'x00101005']
/** What anonymisers write for everyone. */
const PLACEHOLDER = /^(anon|anonym(ous|i[sz]ed)?|unknown|none|null|na|removed|deidentified|patient|id|name|no|x|0)*$/
/** No digits, which could pass for a hospital number, and no vowels, which could spell a name. */
const LETTERS = 'bcdfghjkmnpqrvwx'

const wordsIn = (text = ''): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []

/** The same for all the files of a patient. It stays in memory, since an ID can be guessed from its hash. */
export function patientKeyOf(dataSet: DataSet): string | undefined {
  for (const tag of [ID, NAME]) {
    const text = dataSet.string(tag)?.slice(0, 64) ?? ''
    if (!PLACEHOLDER.test(wordsIn(text).join(''))) {
      return createHash('sha256')
        .update(tag + text)
        .digest('base64')
    }
  }
  return undefined
}

/** Nothing if the text has a part of the patient's name, ID or birth date, as some descriptions do. */
export function unlessIdentifying(dataSet: DataSet, text = ''): string {
  const own = wordsIn(text)
  const joined = own.join('')
  const isIn = (word: string): boolean =>
    word.length > 3 ? joined.includes(word) : word.length > 1 && own.includes(word)
  return IDENTIFYING.some((tag) => wordsIn(dataSet.string(tag)).some(isIn)) ? '' : text
}

/**
 * Names each patient after the UID of the first of their studies that it is shown. Nothing of the patient goes into the
 * name, so no guess at an ID can be checked against it. The same study gives the same name in another dataset.
 */
export function pseudonyms(): (patient: string, study: string) => string {
  const names = new Map<string, string>()
  const uses = new Map<string, number>()
  return (patient, study) => {
    const known = names.get(patient)
    if (known) return known
    const earlier = uses.get(study) ?? 0
    const digest = createHash('sha256').update(`${study} ${earlier}`).digest()
    const name = `patient-${Array.from(digest.subarray(0, 10), (byte) => LETTERS[byte % LETTERS.length]).join('')}`
    uses.set(study, earlier + 1)
    names.set(patient, name)
    return name
  }
}
