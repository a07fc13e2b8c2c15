// How calls reach their handlers, whatever carries them.
import { mapValues } from '../arrays'
import { cancelled, errorCodeOf, Fault, InputError, outcomeOf, unwrap, type Outcome } from '../errors'
import { quote } from '../format'
import { contract, type Api, type CallName, type Parsed, type Result } from './contract'

/** Over HTTP, the stream of changes is never silent for longer than this. */
export const HEARTBEAT_MS = 4000

/** What a long call is doing now. */
export interface Progress {
  /** Such as "Reading the dataset". */
  text: string
  /** Of that step, from 0 to 1, where it is known. */
  share?: number
}

/** What a caller may give besides the input. */
export interface CallOptions {
  /** Cancels the call. */
  signal?: AbortSignal
  onProgress?: (progress: Progress) => void
  /** Takes the answer of one of `TEXT_CALLS` in pieces, and leaves its value empty. The next piece waits for this one. */
  onText?: (text: string) => void | Promise<void>
  /** Gives the value as JSON. Every process on the way would take long to copy a large object, and not its text. */
  asJson?: boolean
}

/** What a handler knows of its call besides the input. */
export interface CallContext {
  /** Aborted when the answer is no longer wanted. */
  signal: AbortSignal
  report: (progress: Progress) => void
}

/** The calls whose answer is a text that may be too large to hold. Their handlers may give it in pieces. */
export const TEXT_CALLS = [
  'readPredictions',
  'readSplits',
  'planSplits',
  'readCurvesCsv',
  'readOrigins',
] as const satisfies CallName[]
export type TextCall = (typeof TEXT_CALLS)[number]

type Answer<Name extends CallName> = Name extends TextCall ? Iterable<string> : Result<Name>

export type Handlers = {
  [Name in CallName]: (input: Parsed<Name>, call: CallContext) => Answer<Name> | Promise<Answer<Name>>
}

export type Transport = (name: string, input: unknown, options?: CallOptions) => Promise<Outcome<unknown>>

export type Client = {
  [Name in CallName]: (input: Parameters<Api[Name]>[0], options?: CallOptions) => Promise<Result<Name>>
}

const PIECE_LENGTH = 2 ** 16

export const isCallName = (name: string): name is CallName => Object.hasOwn(contract, name)

export const contextOf = ({ signal = new AbortController().signal, onProgress }: CallOptions): CallContext => ({
  signal,
  report: (progress) => onProgress?.(progress),
})

/** A message for each line would cost more than the line. */
function* inLargerPieces(lines: Iterable<string>): Generator<string> {
  let piece = ''
  for (const line of lines) {
    piece += line
    if (piece.length < PIECE_LENGTH) continue
    yield piece
    piece = ''
  }
  if (piece !== '') yield piece
}

async function deliverText(text: Iterable<string>, { signal, onText }: CallOptions): Promise<string> {
  const lines = typeof text === 'string' ? [text] : text
  if (!onText) return [...lines].join('')
  for (const piece of inLargerPieces(lines)) {
    signal?.throwIfAborted()
    await onText(piece)
  }
  return ''
}

/** Whatever cancelled work fails with, its caller learns that it was cancelled. */
export function asCancelled(signal: AbortSignal, cause?: unknown): Fault {
  const reason: unknown = signal.reason
  const { message } = errorCodeOf(reason) === 'cancelled' ? (reason as Fault) : cancelled()
  return new Fault(message, { code: 'cancelled', cause })
}

/** The only way in to the handlers, whatever carried the call. They are made for each call, so all that they use can follow it. */
export const dispatcherFor =
  (handlersFor: (call: CallContext) => Partial<Handlers>): Transport =>
  (name, input, options = {}) =>
    outcomeOf(async () => {
      const call = contextOf(options)
      const handler = isCallName(name) && (handlersFor(call)[name] as (input: unknown, call: CallContext) => unknown)
      if (!handler) throw new InputError(`There is no call named ${quote(name)}.`)
      try {
        call.signal.throwIfAborted()
        const answer = await handler(contract[name].parse(input), call)
        const isText = TEXT_CALLS.some((own) => own === name)
        const value = isText ? await deliverText(answer as Iterable<string>, options) : answer
        return options.asJson ? JSON.stringify(value ?? null) : value
      } catch (error) {
        throw call.signal.aborted ? asCancelled(call.signal, error) : error
      }
    })

/** For the outcome of a call that was made `asJson`. */
export const withParsedValue = (outcome: Outcome<unknown>): Outcome<unknown> =>
  outcome.ok ? { ok: true, value: JSON.parse(outcome.value as string) } : outcome

export const clientFor = (transport: Transport): Client =>
  mapValues(
    contract,
    (_, name) => async (input: unknown, options?: CallOptions) => unwrap(await transport(name, input, options)),
  ) as Client

/** The handlers of some of the contract's calls. */
export type HandlersOf<Calls> = Pick<Handlers, keyof Calls & CallName>

/** Over HTTP, a caller that accepts this gets a line for each progress, then the outcome, and cancels by hanging up. */
export const LINES_TYPE = 'application/x-ndjson'

/** The text calls that change nothing, so that a link may start them. */
export const DOWNLOADS = ['readPredictions', 'readSplits', 'readCurvesCsv'] as const satisfies TextCall[]
export type Download = (typeof DOWNLOADS)[number]
export const DOWNLOAD_PATH = '/api/download/'
