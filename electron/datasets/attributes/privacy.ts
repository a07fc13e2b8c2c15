// Columns whose cells must not reach a report or a pack.
import { plainName } from '../roles/words'

const PERSONAL =
  /^((first|last|full|sur|given|family|maiden|patient|subject|participant|vor|nach)?names?|nom|prenom|nombre|apellido|initials|dob|geburtsdatum|(dateof)?birth(date|day)?|e?mail(address)?|(tele)?phone(number)?|address|street|zip(code)?|post(al)?code|ssn|(comment|note|remark)s?)$/

const STAFF =
  /^(operator|technician|tech|rater|scorer|annotator|reader|reviewer|doctor|physician|clinician|surgeon|nurse|therapist|examiner|experimenter|investigator|researcher|interviewer|(recorded|scored|rated)by|arzt|untersucher)(name)?$/

export const isPersonal = (column: string): boolean => PERSONAL.test(plainName(column))

/** Who took or scored a recording may well matter, but not what they are called. */
export const namesStaff = (column: string): boolean => STAFF.test(plainName(column))
