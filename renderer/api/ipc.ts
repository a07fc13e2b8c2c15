// Calls over IPC, for the window of the desktop app.
import type { DesktopBridge } from '#shared/api/desktop'
import { asCancelled, withParsedValue, type CallOptions, type Transport } from '#shared/api/transport'
import { failed } from '#shared/errors'

export function overIpc(desktop: DesktopBridge<File>): Transport {
  const byTicket = new Map<number, CallOptions>()
  let lastTicket = 0
  desktop.onProgress((ticket, progress) => byTicket.get(ticket)?.onProgress?.(progress))

  return async (name, input, options) => {
    // Through JSON, since IPC cannot copy Vue's proxies and both hosts should see the same input.
    const plain: unknown = JSON.parse(JSON.stringify(input))
    if (!options) return withParsedValue(await desktop.call(name, plain))
    const { signal } = options
    if (signal?.aborted) return failed(asCancelled(signal))
    const ticket = ++lastTicket
    const cancel = (): void => desktop.cancel(ticket)
    byTicket.set(ticket, options)
    signal?.addEventListener('abort', cancel)
    try {
      return withParsedValue(await desktop.call(name, plain, ticket))
    } finally {
      byTicket.delete(ticket)
      signal?.removeEventListener('abort', cancel)
    }
  }
}
