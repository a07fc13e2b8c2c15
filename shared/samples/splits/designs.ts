// The splits that ask about something other than new subjects: a person's own model, another session, the future, a new site.
import type { Experiment } from '../../experiment/schema'
import type { Warning } from '../dataset'

type Split = Pick<Experiment['split'], 'by' | 'perSubject'>

export const DESIGNS = ['within-subject', 'session', 'time', 'column'] as const
export type DesignName = (typeof DESIGNS)[number]

export const isDesign = (by: Split['by']): by is DesignName => DESIGNS.some((design) => design === by)

/** Each fold's model is one subject's own, and never sees the others. */
export const isPerSubject = ({ by, perSubject }: Split): boolean => by === 'within-subject' || perSubject === true

/** Subjects are both trained on and scored on purpose, so the score is for those very subjects. */
export const sharesSubjects = ({ by }: Split): boolean => by === 'within-subject' || by === 'session' || by === 'time'

export const KNOWN_SUBJECTS = 'known-subjects'

/** Whether such a design did have several subjects on both sides. By dates, it may not have. */
export const knowsSubjects = ({ warnings }: { warnings: readonly Warning[] }): boolean =>
  warnings.some(({ code }) => code === KNOWN_SUBJECTS)

/** The settings that only some methods take. */
export const SPLIT_OPTIONS = {
  cuts: ['cuts'],
  file: ['file'],
  column: DESIGNS,
  holdOut: ['session', 'column'],
  perSubject: ['session', 'time'],
} as const satisfies Partial<Record<keyof Experiment['split'], readonly Split['by'][]>>

export const takesOption = (by: unknown, option: keyof typeof SPLIT_OPTIONS): boolean =>
  SPLIT_OPTIONS[option].some((method) => method === by)
