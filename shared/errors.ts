/** What a program may go by. An error's words are for people, and may change. */
export type ErrorCode =
  | 'invalid-input'
  /** A run's dataset has moved or changed, and the caller may say where it is now. */
  | 'data-not-found'
  /** The run's rows cannot be read. `repairRun` restores them. */
  | 'damaged-run'
  | 'damaged-database'
  | 'disk-full'
  | 'cancelled'
  /** The process that did the work ended without an answer. */
  | 'process-died'
  /** The window cannot reach the server. */
  | 'unreachable'
  | 'internal'

export interface FaultOptions extends ErrorOptions {
  code?: ErrorCode
}

/** A failure that is not the user's to mend, and that a caller may want to tell from others. */
export class Fault extends Error {
  override readonly name = 'Fault'
  readonly code: ErrorCode

  constructor(message: string, { code = 'internal', ...options }: FaultOptions = {}) {
    super(message, options)
    this.code = code
  }
}

/** What a setting could be, where the data allows several and none is evident. */
export interface Choice {
  /** As `data.array`. */
  key: string
  options: { value: string; detail?: string }[]
}

export interface InputErrorOptions extends FaultOptions {
  /** A form offers these to pick from. The message lists them too. */
  choice?: Choice
  /** For a message that names a flag: the same for a form, which has a field in its place. */
  formMessage?: string
}

/** Something that the user can mend: a file, a setting, an id. The message says what and how. */
export class InputError extends Error {
  override readonly name = 'InputError'
  readonly code: ErrorCode
  readonly formMessage: string | undefined
  readonly choice: Choice | undefined

  constructor(message: string, { code = 'invalid-input', formMessage, choice, ...options }: InputErrorOptions = {}) {
    super(message, options)
    this.code = code
    this.formMessage = formMessage
    this.choice = choice
  }

  /** The same error, with these words in front. */
  prefixed(words: string): InputError {
    const formMessage = this.formMessage && words + this.formMessage
    return new InputError(words + this.message, { code: this.code, formMessage, choice: this.choice, cause: this })
  }
}

/** An error as plain data, to cross a process boundary. */
export interface Failure {
  kind: 'input' | 'internal'
  code: ErrorCode
  message: string
  formMessage?: string
  choice?: Choice
  /** Node's or SQLite's own, such as ENOSPC. */
  systemCode?: string
  /** For a log, never for the user. */
  stack?: string
  cause?: Failure
}

export type Outcome<Value> = { ok: true; value: Value } | { ok: false; error: Failure }

/** Also ends a chain of causes that goes round. */
const MOST_CAUSES = 8

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error))

const hasOwnCode = (error: unknown): error is InputError | Fault =>
  error instanceof InputError || error instanceof Fault

export const errorCodeOf = (error: unknown): ErrorCode => (hasOwnCode(error) ? error.code : 'internal')

/** The error itself, then what caused it, and so on. */
export function chainOf(error: unknown): unknown[] {
  const chain = [error]
  for (let link = error; link instanceof Error && chain.length < MOST_CAUSES; chain.push(link)) {
    link = link.cause ?? (link instanceof AggregateError ? link.errors[0] : undefined)
    if (link === undefined) break
  }
  return chain
}

function flatFailure(error: unknown): Failure {
  const failure: Failure = {
    kind: error instanceof InputError ? 'input' : 'internal',
    code: errorCodeOf(error),
    message: messageOf(error),
  }
  if (!(error instanceof Error)) return failure
  if (error instanceof InputError && error.formMessage) failure.formMessage = error.formMessage
  if (error instanceof InputError && error.choice) failure.choice = error.choice
  if (!hasOwnCode(error) && 'code' in error && typeof error.code === 'string') failure.systemCode = error.code
  return { ...failure, stack: error.stack }
}

export const toFailure = (error: unknown): Failure =>
  chainOf(error)
    .map(flatFailure)
    .reduceRight((cause, failure) => ({ ...failure, cause }))

function errorLike({ kind, code, message, formMessage, choice, systemCode }: Failure, options: ErrorOptions): Error {
  if (kind === 'input') return new InputError(message, { ...options, code, formMessage, choice })
  if (code !== 'internal') return new Fault(message, { ...options, code })
  return Object.assign(new Error(message, options), systemCode && { code: systemCode })
}

/** The error as it was thrown on the other side, with that side's stack. */
export function fromFailure(failure: Failure): Error {
  const error = errorLike(failure, failure.cause ? { cause: fromFailure(failure.cause) } : {})
  if (failure.stack) error.stack = failure.stack
  return error
}

/** For a log: the stack, and those of its causes. */
export const traceOfFailure = ({ stack, message, cause }: Failure): string =>
  (stack ?? message) + (cause ? `\nCaused by ${traceOfFailure(cause)}` : '')

export const withoutStacks = ({ stack, cause, ...failure }: Failure): Failure =>
  cause ? { ...failure, cause: withoutStacks(cause) } : failure

export const failed = (error: unknown): Outcome<never> => ({ ok: false, error: toFailure(error) })

export const cancelled = (message = 'It was cancelled.'): Fault => new Fault(message, { code: 'cancelled' })

export async function outcomeOf<Value>(work: () => Value | Promise<Value>): Promise<Outcome<Value>> {
  try {
    return { ok: true, value: await work() }
  } catch (error) {
    return failed(error)
  }
}

export function unwrap<Value>(outcome: Outcome<Value>): Value {
  if (outcome.ok) return outcome.value
  throw fromFailure(outcome.error)
}

/** For keys whose absence would be a bug. */
export function lookUp<Key, Value>(map: ReadonlyMap<Key, Value>, key: Key): Value {
  const value = map.get(key)
  if (value === undefined) throw new Error('An expected entry is missing.')
  return value
}
