// A call's CSV as a file that the window saves, in the desktop app and in a browser. Nobody holds the whole of it.
import { DOWNLOAD_PATH, DOWNLOADS, type Transport } from '#shared/api/transport'
import { failed, fromFailure, InputError, type Outcome } from '#shared/errors'
import { SAFE_HEADERS } from './assets'

const CSV_HEADERS = { ...SAFE_HEADERS, 'Content-Type': 'text/csv; charset=utf-8', 'Content-Disposition': 'attachment' }

export const isDownload = ({ pathname }: URL): boolean => DOWNLOADS.some((name) => pathname === DOWNLOAD_PATH + name)

export function statusOf(outcome: Outcome<unknown>): number {
  if (outcome.ok) return 200
  return outcome.error.kind === 'input' ? 400 : 500
}

const refusal = (outcome: Outcome<unknown>): Response =>
  Response.json(outcome, { status: statusOf(outcome), headers: SAFE_HEADERS })

/** A call that fails before its first piece is answered with its outcome. One that fails later breaks the download off. */
export async function download(call: Transport, url: URL): Promise<Response> {
  let input: unknown
  try {
    input = JSON.parse(url.searchParams.get('input') ?? '')
  } catch (cause) {
    return refusal(
      failed(new InputError('The address must have the input of the call, as JSON, in "input".', { cause })),
    )
  }
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>()
  const writer = writable.getWriter()
  const controller = new AbortController()
  // The reader has hung up, or the call has failed.
  writer.closed.catch(() => controller.abort())

  return new Promise((resolve) => {
    const begin = (): void => resolve(new Response(readable, { headers: CSV_HEADERS }))
    let hasBegun = false
    function onText(text: string): Promise<void> {
      if (!hasBegun) begin()
      hasBegun = true
      return writer.write(Buffer.from(text)).catch(() => controller.abort())
    }
    void call(url.pathname.slice(DOWNLOAD_PATH.length), input, { signal: controller.signal, onText }).then(
      (outcome) => {
        if (!hasBegun && !outcome.ok) return resolve(refusal(outcome))
        if (!hasBegun) begin()
        // If the stream has ended already, `writer.closed` has told of it.
        void Promise.allSettled([outcome.ok ? writer.close() : writer.abort(fromFailure(outcome.error))])
      },
    )
  })
}
