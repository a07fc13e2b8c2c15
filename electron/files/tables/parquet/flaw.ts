import { InputError } from '#shared/errors'
import { codeOf } from '../../disk'

/** Why a Parquet file cannot be read, from code that does not know which file it is. */
export class Flaw extends Error {}

/** That, or whatever a decoder throws at bytes that make no sense, as a message about the file. */
export function asFaultOf(place: string, error: unknown): unknown {
  if (error instanceof InputError || /^E[A-Z]+$/.test(String(codeOf(error)))) return error
  const cause = error instanceof Flaw ? error.message : 'it is damaged'
  const message = `${place}: this Parquet file cannot be read: ${cause}. Write it again, as with pandas's to_parquet.`
  return new InputError(message, { cause: error })
}
