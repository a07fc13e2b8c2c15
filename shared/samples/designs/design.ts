// What a design gives, and what all of them ask of the samples.
import { InputError } from '../../errors'
import type { Experiment } from '../../experiment/schema'
import { listSome, quote } from '../../format'
import type { Attribute } from '../attributes'
import type { Samples } from '../splits/layout'
import { gatherBy, type Parts } from '../splits/partition'
import type { FoldSplit } from '../splits/roles'

export type Asked = Experiment['split']

export interface DesignedFold extends Pick<FoldSplit, 'part' | 'owner'> {
  train: readonly number[]
  heldOut: readonly number[]
}

export interface Design {
  /** What `split.folds` comes to. A design may make that many for each subject, and pass over some. */
  folds: number
  /** One at a time, since together they may be large. They are the same in every repeat. */
  parts(): Iterable<DesignedFold>
}

/** Takes what can be held out, in rising order. */
export type Designer = (asked: Asked, samples: Samples, usable: readonly number[]) => Design

export const USUAL_FOLDS = 5

/** Null where nothing says who is who. */
export const subjectsIn = ({ groups, areGroupsFiles }: Samples): Int32Array | null => (areGroupsFiles ? null : groups)

/** The samples of each subject, in the subjects' order. Without subjects, all are taken for one's. */
export function bySubject(samples: Samples, chosen: readonly number[]): Parts {
  const subjects = subjectsIn(samples)
  return subjects ? gatherBy(chosen, subjects).sort(([a], [b]) => subjects[a] - subjects[b]) : [[...chosen]]
}

/** Whether these samples have anything to teach: two classes, or targets that differ. */
export function labelsVary({ labels, targets, ignoresLabels }: Samples, chosen: readonly number[]): boolean {
  if (ignoresLabels) return chosen.length > 0
  const [first] = chosen
  if (!targets) return chosen.some((sample) => labels[sample] !== labels[first])
  const width = targets.length / labels.length
  const rowOf = (sample: number): Float64Array => targets.subarray(sample * width, (sample + 1) * width)
  return chosen.some((sample) => rowOf(sample).some((value, at) => value !== targets[first * width + at]))
}

/** As with a diagnosis. A model that has seen such a subject need only recognise them. */
export function isLabelOfSubjects(samples: Samples, chosen: readonly number[]): boolean {
  const subjects = bySubject(samples, chosen)
  return subjects.length > 1 && subjects.filter((own) => !labelsVary(samples, own)).length > subjects.length / 2
}

/** Those of `train` whose group has none of `heldOut`. */
export function ofOtherGroups(groups: Int32Array, train: readonly number[], heldOut: readonly number[]): number[] {
  const scored = new Set(heldOut.map((sample) => groups[sample]))
  return train.filter((sample) => !scored.has(groups[sample]))
}

/** Without case or punctuation. */
export const plain = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '')

export function describeColumns({ attributes = [] }: Samples): string {
  const described = attributes.map(({ name, values }) => `${quote(name)} (${listSome(values, 3)})`)
  return described.length > 0 ? `It has ${listSome(described, 8)}.` : 'It has no column besides the signal that varies.'
}

export function refuseUnread(attribute: Attribute | undefined): void {
  if (attribute?.unread === undefined) return
  throw new InputError(
    `The column ${quote(attribute.name)} cannot be put in the order of time: ${attribute.unread}. Write its dates as in 2024-03-01 or 2024-03-01T12:00.`,
  )
}

export function columnNamed(wanted: string, samples: Samples): Attribute {
  const { attributes = [] } = samples
  const found =
    attributes.find(({ name }) => name === wanted) ??
    attributes.find(({ name }) => plain(name) === plain(wanted)) ??
    attributes.find(({ role }) => role === plain(wanted))
  refuseUnread(found)
  if (found) return found
  throw new InputError(
    `split.column is ${quote(wanted)}, but the data has no such column beside the signal. ${describeColumns(samples)} If it is read as signal, list it in data.ignore.`,
  )
}
