// What each column, channel and part of a path stands for.

export const ROLES = {
  signal: 'What the model sees.',
  label: 'What it predicts.',
  subject: 'Who was measured. A subject is never both trained on and scored.',
  session: 'One visit of a subject.',
  recording: 'One take. Without subjects, it is kept whole.',
  time: 'When a point was measured.',
  id: 'Names or counts samples.',
  ignored: 'Not shown to the model.',
} as const
export type RoleName = keyof typeof ROLES

export interface RoleEntry {
  /** For a run of like columns, the first and the last, as in `t0 … t31`. */
  name: string
  role: RoleName
  why: string
  /** Of such a run. */
  count?: number
}

export const RANGE_MARK = ' … '

/** The reason for ignoring a part of the paths, which the model could not have been shown in any case. */
export const IDLE_IN_PATH = 'It is neither the class nor the person.'

/** The reason for a role that no setting can change. */
export const FIXED_BY_FORMAT = 'The format says so.'
