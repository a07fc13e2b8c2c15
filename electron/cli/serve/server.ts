// The API and the window over loopback HTTP.
import { once } from 'node:events'
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { Readable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import type { ReadableStream } from 'node:stream/web'
import { HEARTBEAT_MS, LINES_TYPE, type Progress } from '#shared/api/transport'
import { InputError, messageOf, type Outcome } from '#shared/errors'
import { formatBytes } from '#shared/format'
import { LIMITS } from '#shared/limits'
import { codeOf } from '../../files/disk'
import type { Service } from '../../service/service'
import { loadAssets, SAFE_HEADERS } from '../../web/assets'
import { download, isDownload, statusOf } from '../../web/download'
import { Guard, type Refusal } from './guard'

const USUAL_PORT = 7310
const LOOPBACK = '127.0.0.1'

export interface RunningServer {
  url: string
  port: number
  token: string
  close: () => void
}

/** Of a call that was made `asJson`. */
const jsonOf = (outcome: Outcome<unknown>): string =>
  outcome.ok ? `{"ok":true,"value":${outcome.value as string}}` : JSON.stringify(outcome)

function sendOutcome(response: ServerResponse, status: number, outcome: Outcome<unknown>): void {
  response.writeHead(status, { ...SAFE_HEADERS, 'Content-Type': 'application/json' }).end(jsonOf(outcome))
}

function refuse(request: IncomingMessage, response: ServerResponse, { status, message }: Refusal): void {
  // The rest of the request is not wanted, so the connection cannot be used again.
  response.setHeader('Connection', 'close')
  if (request.method === 'POST') {
    sendOutcome(response, status, { ok: false, error: { kind: 'input', code: 'invalid-input', message } })
  } else {
    response.writeHead(status, { ...SAFE_HEADERS, 'Content-Type': 'text/plain; charset=utf-8' }).end(`${message}\n`)
  }
}

async function readJson(request: IncomingMessage): Promise<{ input: unknown } | Refusal> {
  if (!request.headers['content-type']?.startsWith('application/json')) {
    return { status: 415, message: 'Send application/json.' }
  }
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > LIMITS.requestBytes) {
      return { status: 413, message: `A request may be up to ${formatBytes(LIMITS.requestBytes)}.` }
    }
    chunks.push(chunk)
  }
  try {
    return { input: JSON.parse(Buffer.concat(chunks).toString()) }
  } catch (error) {
    return { status: 400, message: `The request is not JSON: ${messageOf(error)}` }
  }
}

async function answerCall(
  service: Service,
  name: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const body = await readJson(request)
  if ('status' in body) return refuse(request, response, body)
  if (request.headers.accept?.includes(LINES_TYPE)) return answerInLines(service, name, body.input, response)
  const outcome = await service.call(name, body.input, { asJson: true })
  sendOutcome(response, statusOf(outcome), outcome)
}

async function answerInLines(service: Service, name: string, input: unknown, response: ServerResponse): Promise<void> {
  const hungUp = new AbortController()
  response.on('close', () => hungUp.abort())
  response.writeHead(200, { ...SAFE_HEADERS, 'Content-Type': LINES_TYPE })

  const onProgress = (progress: Progress): void =>
    void (response.writableNeedDrain || response.write(`${JSON.stringify({ progress })}\n`))
  const outcome = await service.call(name, input, { signal: hungUp.signal, onProgress, asJson: true })
  response.end(`${jsonOf(outcome)}\n`)
}

async function sendDownload(service: Service, url: URL, response: ServerResponse): Promise<void> {
  const { status, headers, body } = await download(service.call, url)
  response.writeHead(status, Object.fromEntries(headers))
  await pipeline(Readable.fromWeb(body as ReadableStream), response)
}

function streamChanges(service: Service, response: ServerResponse): void {
  response.writeHead(200, { ...SAFE_HEADERS, 'Content-Type': 'text/event-stream' }).write('retry: 1000\n\n')
  // One message says as much as many, so none is piled up for a reader that is behind.
  const send = (news: string): void => void (response.writableNeedDrain || response.write(`data: ${news}\n\n`))
  let told = '[]'
  const tellTroubles = (): void => {
    const now = JSON.stringify(service.troubles())
    if (now !== told) response.write(`event: troubles\ndata: ${now}\n\n`)
    told = now
  }
  tellTroubles()
  const leave = service.onChange(() => {
    send('changed')
    tellTroubles()
  })
  // A tunnel can die without closing, which the page can only tell from the silence.
  const heartbeat = setInterval(() => send('alive'), HEARTBEAT_MS)
  response.on('close', () => {
    leave()
    clearInterval(heartbeat)
  })
}

async function listen(server: Server, port: number | undefined): Promise<number> {
  try {
    await once(server.listen(port ?? USUAL_PORT, LOOPBACK), 'listening')
    return (server.address() as AddressInfo).port
  } catch (error) {
    if (port === undefined) return listen(server, 0)
    const cause = codeOf(error) === 'EADDRINUSE' ? 'it is in use' : messageOf(error)
    throw new InputError(`Port ${port} cannot be used: ${cause}. Choose another with --port.`, { cause: error })
  }
}

export async function startServer(
  service: Service,
  rendererFolder: string,
  token: string,
  askedPort?: number,
): Promise<RunningServer> {
  const assets = loadAssets(rendererFolder)
  const server = createServer()
  const port = await listen(server, askedPort)
  const guard = new Guard(token, port)

  server.on('request', (request, response) => {
    const [path, query = ''] = (request.url ?? '').split('?')
    const refusal = guard.refusalFor(request, new URLSearchParams(query))
    const asset = assets.get(path)
    const url = Object.assign(new URL(`http://${LOOPBACK}`), { pathname: path, search: query })
    // The caller has hung up, or learns from the broken answer that it is not whole. The service logs its own faults.
    const breakOff = (): void => void response.destroy()
    if (refusal) refuse(request, response, refusal)
    else if (request.method === 'POST' && path.startsWith('/api/')) {
      answerCall(service, path.slice('/api/'.length), request, response).catch(breakOff)
    } else if (request.method === 'GET' && path === '/api/changes') streamChanges(service, response)
    else if (request.method === 'GET' && isDownload(url)) sendDownload(service, url, response).catch(breakOff)
    else if (request.method === 'GET' && asset) {
      response.writeHead(200, { ...asset.headers, 'Set-Cookie': guard.cookie }).end(asset.body)
    } else refuse(request, response, { status: 404, message: 'There is nothing at this address.' })
  })
  const close = (): void => server.close().closeAllConnections()
  return { url: `http://${LOOPBACK}:${port}/?token=${token}`, port, token, close }
}
