// This folder is checked without Node's types and the DOM's. Both have these, so it may use them.
interface AbortSignal {
  readonly aborted: boolean
  readonly reason: unknown
  throwIfAborted(): void
}

declare class AbortController {
  readonly signal: AbortSignal
}
