// Calls over HTTP, for the window in a browser.
import { asCancelled, LINES_TYPE, type CallOptions, type Progress, type Transport } from '#shared/api/transport'
import { failed, Fault, type Outcome } from '#shared/errors'

export const unreachable = (cause: unknown): Fault =>
  new Fault('The server does not answer. Check that "serve" and any SSH tunnel are still running.', {
    code: 'unreachable',
    cause,
  })

async function* linesOf({ body }: Response): AsyncGenerator<string> {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader()
  let start = ''
  for (let part = await reader?.read(); part && !part.done; part = await reader?.read()) {
    const lines = part.value.split('\n')
    lines[0] = start + lines[0]
    start = lines.pop() ?? ''
    yield* lines
  }
  if (start !== '') yield start
}

/** A refusal is one line of JSON too. */
async function outcomeIn(response: Response, { onProgress }: CallOptions): Promise<Outcome<unknown>> {
  let outcome: Outcome<unknown> | undefined
  for await (const line of linesOf(response)) {
    const news = JSON.parse(line) as Outcome<unknown> | { progress: Progress }
    if ('progress' in news) onProgress?.(news.progress)
    else outcome = news
  }
  if (!outcome) throw new Error('The answer was cut off.')
  return outcome
}

/** Only a call that can be cancelled asks for lines, so that any other goes on if the page is closed. */
export const overHttp: Transport = async (name, input, options = {}) => {
  const { signal } = options
  try {
    const headers = { 'Content-Type': 'application/json', Accept: signal ? LINES_TYPE : 'application/json' }
    const response = await fetch(`/api/${name}`, { method: 'POST', headers, body: JSON.stringify(input), signal })
    return await outcomeIn(response, options)
  } catch (error) {
    return failed(signal?.aborted ? asCancelled(signal, error) : unreachable(error))
  }
}
