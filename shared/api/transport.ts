// How calls reach their handlers, whatever carries them.
import { keysOf, mapValues } from '../arrays'
import { InputError, outcomeOf, unwrap, type Outcome } from '../errors'
import { quote } from '../format'
import { contract, type Api, type CallName, type Parsed, type Result } from './contract'

/** Over HTTP, the stream of changes is never silent for longer than this. */
export const HEARTBEAT_MS = 4000

/** What a handler knows of its call besides the input. */
export interface CallContext {
  /** Aborted when the answer is no longer wanted. */
  signal: AbortSignal
}

export type Handlers = {
  [Name in CallName]: (input: Parsed<Name>, call: CallContext) => Result<Name> | Promise<Result<Name>>
}

export type Transport = (name: string, input: unknown) => Promise<Outcome<unknown>>

/** The only way in to the handlers, whatever carried the call. */
export const dispatcherFor =
  (handlers: Handlers, signal: AbortSignal): Transport =>
  (name, input) =>
    outcomeOf(() => {
      const known = keysOf(contract).find((candidate) => candidate === name)
      if (!known) throw new InputError(`There is no call named ${quote(name)}.`)
      return (handlers[known] as (input: unknown, call: CallContext) => unknown)(contract[known].parse(input), {
        signal,
      })
    })

export const clientFor = (transport: Transport): Api =>
  mapValues(contract, (_, name) => async (input: unknown) => unwrap(await transport(name, input))) as Api
