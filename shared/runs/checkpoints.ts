import { InputError } from '../errors'
import { listSome, quote } from '../format'

export interface Checkpoint {
  /** The fold's place in the run. */
  fold: number
  /** `step-N`, holding exactly N steps. One that is set aside also has the start of its hash. */
  name: string
  step: number
  path: string
  sha256: string
  bytes: number
  createdAt: number
  isBest: boolean
  isLast: boolean
  isPinned: boolean
}

export const checkpointName = (step: number): string => `step-${step}`

/** By name, as `best`, `last` or `pinned` (the newest such), or by index from 0, where −1 is the newest. `listed` is one fold's, oldest first. */
export function pickCheckpoint(listed: readonly Checkpoint[], asked: string | number, foldTitle: string): Checkpoint {
  const found =
    typeof asked === 'number'
      ? listed.at(asked)
      : listed.findLast((checkpoint) => checkpoint.name === asked || marksOf(checkpoint).includes(asked))
  if (found) return found
  const missing = typeof asked === 'number' ? `at index ${asked}` : `named ${quote(asked)}`
  const existing =
    listed.length > 0
      ? `It has ${listSome(
          listed.map(({ name }) => name),
          20,
        )}.`
      : 'It has none.'
  throw new InputError(`${foldTitle} has no checkpoint ${missing}. ${existing}`)
}

export const marksOf = ({ isLast, isBest, isPinned }: Checkpoint): string[] =>
  Object.entries({ last: isLast, best: isBest, pinned: isPinned }).flatMap(([mark, holds]) => (holds ? [mark] : []))
