/** What a program may go by. An error's words are for people, and may change. */
export type ErrorCode = 'invalid-input' | 'cancelled' | 'internal'

/** Something that the user can mend: a file, a setting, an id. The message says what and how. */
export class InputError extends Error {
  override readonly name = 'InputError'
  readonly code: ErrorCode

  constructor(message: string, { code = 'invalid-input', ...options }: ErrorOptions & { code?: ErrorCode } = {}) {
    super(message, options)
    this.code = code
  }
}

/** An error as plain data, to cross a process boundary. */
export interface Failure {
  kind: 'input' | 'internal'
  message: string
}

export type Outcome<Value> = { ok: true; value: Value } | { ok: false; error: Failure }

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error))

export const toFailure = (error: unknown): Failure => ({
  kind: error instanceof InputError ? 'input' : 'internal',
  message: messageOf(error),
})

export async function outcomeOf<Value>(work: () => Value | Promise<Value>): Promise<Outcome<Value>> {
  try {
    return { ok: true, value: await work() }
  } catch (error) {
    return { ok: false, error: toFailure(error) }
  }
}

export function unwrap<Value>(outcome: Outcome<Value>): Value {
  if (outcome.ok) return outcome.value
  throw new (outcome.error.kind === 'input' ? InputError : Error)(outcome.error.message)
}

/** For keys whose absence would be a bug. */
export function lookUp<Key, Value>(map: ReadonlyMap<Key, Value>, key: Key): Value {
  const value = map.get(key)
  if (value === undefined) throw new Error('An expected entry is missing.')
  return value
}
