import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync, statSync } from 'node:fs'
import { request } from 'node:http'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import { tokenOf } from '#electron/cli/serve/token'
import { commandLine } from '../../support/cli'
import { fileWith, npyFolder } from '../../support/data'
import { isRunning } from '../../support/processes'
import { ROOT, scratch, until } from '../../support/setting'

const cli = commandLine()
let server, port, token

beforeAll(async () => {
  server = cli.start(['serve', '--port', '0', '--json'])
  ;({ port, token } = JSON.parse(await until('the address', () => server.output.stdout)))
})
afterAll(async () => {
  server.child.kill('SIGTERM')
  expect((await server.ended).status).toBe(0)
})

async function send(path, { headers = {}, body } = {}) {
  const sent = request({
    host: '127.0.0.1',
    port,
    path,
    method: body === undefined ? 'GET' : 'POST',
    headers,
    agent: false,
  })
  const [response] = await once(sent.end(body), 'response')
  return { status: response.statusCode, headers: response.headers, body: await text(response) }
}

const call = (name, body, headers = {}) =>
  send(`/api/${name}`, {
    body,
    headers: { Authorization: `Bearer ${token}`, 'Content-Type': 'application/json', ...headers },
  })

test.runIf(process.platform === 'linux')('listens on loopback only', () => {
  const hex = port.toString(16).toUpperCase().padStart(4, '0')
  expect(
    [...readFileSync('/proc/net/tcp', 'utf8').matchAll(new RegExp(`(\\w+):${hex} 0+:0000 0A`, 'g'))].map(
      ([, address]) => address,
    ),
  ).toEqual(['0100007F'])
})

test('nothing is served without the token', async () => {
  expect(token.length).toBeGreaterThanOrEqual(32)
  for (const path of ['/', '/?token=wrong', '/icon.svg', '/api/changes']) {
    expect((await send(path)).status, path).toBe(401)
  }
  expect((await call('listRuns', '{}', { Authorization: 'Bearer wrong' })).status).toBe(401)
})

test('the address gives the page, a strict content policy, and a cookie that stands for the token', async () => {
  const { status, headers } = await send(`/?token=${token}`)
  expect(status).toEqual(200)
  expect(headers['content-security-policy']).toEqual(expect.stringMatching(/^default-src 'none'; script-src 'self';/))
  expect(headers['set-cookie'][0]).toMatch(/HttpOnly; SameSite=Strict/)
  expect((await send('/icon.svg', { headers: { Cookie: headers['set-cookie'][0].split(';')[0] } })).status).toBe(200)
  expect((await send(`/../electron/cli.cjs?token=${token}`)).status).toBe(404)
})

test.each([
  [{ Host: 'localhost:9999', Origin: 'http://localhost:9999' }, 200],
  [{ Host: 'elsewhere.example' }, 403],
  [{ Host: 'localhost.elsewhere.example' }, 403],
  [{ Origin: 'http://elsewhere.example' }, 403],
  [{ Origin: 'http://127.0.0.1:1' }, 403],
  [{ Origin: 'null' }, 403],
  [{ 'Content-Type': 'text/plain' }, 415],
])('a call with the headers %j gets %i', async (headers, status) => {
  expect((await call('listRuns', '{}', headers)).status).toBe(status)
})

test.each([
  ['constructor', '{}', 'no call named'],
  ['listRuns', '{"sort": "name; DROP TABLE run"}', 'sort'],
  ['readRun', '{"id": "../..", "more": 1}', 'more'],
  ['deleteRun', '{"id": "../.."}', 'There is no run'],
  ['listRuns', '{', 'not JSON'],
])('%s with %s is refused', async (name, input, message) => {
  const { status, body } = await call(name, input)
  expect(status).toEqual(400)
  expect(JSON.parse(body).error.message).toEqual(expect.stringContaining(message))
})

test('a request past the limit is refused', async () => {
  expect((await call('listRuns', ' '.repeat(2 * 2 ** 20 + 1))).status).toBe(413)
})

test("lists the server's folders, and knows a dataset when it sees one", async () => {
  const { value } = JSON.parse((await call('listFolder', JSON.stringify({ path: npyFolder() }))).body)
  expect(value.isDataset).toEqual(true)
  expect(value.entries.map(({ name }) => name)).toEqual(['domains.npy', 'labels.npy', 'signals.npy'])
})

test.runIf(process.platform === 'linux')(
  'serve --detach outlives its shell, with the same token, which only its user can read',
  async () => {
    const detached = await cli.json('serve', '--detach', '--port', '0')
    onTestFinished(async () => {
      process.kill(detached.pid)
      await until('the server to end', () => !isRunning(detached.pid))
    })
    expect(detached.token).toEqual(token)
    expect((await fetch(detached.url)).status).toEqual(200)
    expect(statSync(join(cli.home, 'serve-token')).mode & 0o777).toBe(0o600)
    expect(readFileSync(join(cli.home, 'detached.log'), 'utf8')).not.toContain(token)
    expect(tokenOf(cli.home, true)).not.toBe(token)
  },
)

test('a port that is in use is bad input', async () => {
  expect(await cli.run(['serve', '--port', String(port)])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('it is in use'),
  })
})

test.runIf(process.platform === 'linux').each([
  ['There is no display', { DISPLAY: '', WAYLAND_DISPLAY: '' }],
  ['Electron could not be downloaded', { DISPLAY: ':0', ELECTRON_OVERRIDE_DIST_PATH: scratch() }],
])('npm start says "%s" and serves instead', async (reason, env) => {
  const child = spawn(process.execPath, [join(ROOT, 'build', 'start.mjs')], {
    env: { ...process.env, FOLDWISE_HOME: scratch(), ...env },
  })
  onTestFinished(() => void child.kill())
  const said = text(child.stderr)
  const [url] = await once(child.stdout, 'data')
  expect(await (await fetch(String(url))).text()).toContain('<title>Foldwise</title>')
  child.kill()
  expect(await said).toMatch(new RegExp(`App: up to date.*${reason}, so Foldwise will run in a browser`, 's'))
})

test('a caller that accepts lines hears of progress before the outcome', async () => {
  const { body } = await call('inspectDataset', JSON.stringify({ path: npyFolder() }), {
    Accept: 'application/x-ndjson',
  })
  const lines = body
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
  expect(lines[0]).toEqual({ progress: { text: 'Reading the dataset' } })
  expect(lines.at(-1)).toMatchObject({ ok: true, value: { samples: 120 } })
})

test('a CSV can be downloaded, with the token, and one that cannot be made says why', async () => {
  const [{ id }] = await cli.json('import', fileWith('log.csv', 'epoch,loss\n0,1.5\n1,0.5\n'))
  const input = JSON.stringify({ ids: [id], series: ['loss'] })
  const download = (name, given, more = `&token=${token}`) =>
    send(`/api/download/${name}?input=${encodeURIComponent(given)}${more}`)
  expect(await download('readCurvesCsv', input)).toMatchObject({
    status: 200,
    headers: { 'content-disposition': 'attachment' },
    body: JSON.parse((await call('readCurvesCsv', input)).body).value,
  })
  const refused = await download('readSplits', JSON.stringify({ id: 'absent' }))
  expect(refused.status).toBe(400)
  expect(JSON.parse(refused.body).error).toMatchObject({ kind: 'input', code: 'invalid-input' })
  expect((await download('readCurvesCsv', '{')).status).toBe(400)
  expect((await download('readCurvesCsv', input, '')).status).toBe(401)
  expect((await download('emptyTrash', '{}')).status).toBe(404)
})
