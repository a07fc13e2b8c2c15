// Takes a page's steps as a reader would: in a shell, in a fresh folder and with a fresh workspace.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { text as textOf } from 'node:stream/consumers'
import { expect, onTestFinished } from 'vitest'
import { isRunId } from '#shared/runs/run-id'
import { commandLine } from '../support/cli'
import { isRunning } from '../support/processes'
import { pythonFor } from '../support/python'
import { BUILT, scratch, until } from '../support/setting'
import { CHECKED_ELSEWHERE } from './elsewhere'
import { layOut } from './files'
import { commandFor, experimentIn, isRunnable } from './steps'

const ON_MY_DATA = '--set data.path=my-data'

/** The runs that a page may take the reader to have already. */
const EARLIER_RUNS = {
  ID: `foldwise train ${ON_MY_DATA} --set model.name=features --set model.learner=linear`,
  OTHER: `foldwise train ${ON_MY_DATA} --set model.name=tangent`,
  NETWORK: `foldwise train ${ON_MY_DATA} --set model.name=fcn --set split.folds=2 --set train.epochs=3`,
}

const PROGRAMS = 'foldwise() { "$DOCS_NODE" "$DOCS_CLI" "$@"; }; python() { "$DOCS_PYTHON" -B "$@"; }'
const PLACEHOLDER = /\b[A-Z]{2,}\b/g
const USUAL_ADDRESS = 'http://127.0.0.1:7310'

class Reader {
  folder = scratch()
  cli = commandLine()
  /** Of runs, by the names that the page gives them. */
  ids = {}
  server

  constructor(env) {
    this.env = {
      ...process.env,
      ...env,
      NODE_EXTRA_CA_CERTS: undefined,
      FOLDWISE_HOME: this.cli.home,
      DOCS_NODE: process.execPath,
      DOCS_CLI: join(BUILT, 'cli.cjs'),
    }
  }

  read = (...path) => readFileSync(join(this.folder, ...path), 'utf8')

  /** Brings about the files and runs that a step names, and gives its text with the runs' real ids. */
  async prepare(text) {
    layOut(text, this.folder)
    for (const name of text.match(PLACEHOLDER) ?? []) {
      if (name in EARLIER_RUNS && !(name in this.ids)) await this.command({ text: EARLIER_RUNS[name], prints: name })
    }
    return text.replaceAll(PLACEHOLDER, (name) => this.ids[name] ?? name)
  }

  async shell(line, env = {}) {
    const child = spawn('bash', ['-e', '-o', 'pipefail', '-c', `${PROGRAMS}; ${line}`], {
      cwd: this.folder,
      env: { ...this.env, ...env },
      stdio: ['ignore', 'pipe', 'pipe'],
      detached: true,
    })
    // A command that hangs is ended with its test, and with all that it has started.
    onTestFinished(() => {
      if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, 'SIGKILL')
    })
    const [stdout, stderr, [status]] = await Promise.all([
      textOf(child.stdout),
      textOf(child.stderr),
      once(child, 'close'),
    ])
    expect(status, `${line}\n${stderr}`).toBe(0)
    return { stdout, stderr }
  }

  async command({ text, prints }) {
    if (text in CHECKED_ELSEWHERE) return
    expect(isRunnable(text), `${text} can neither be run here, nor is it in elsewhere.ts`).toBe(true)
    const line = await this.prepare(text)
    if (line.startsWith('curl ')) return this.request(line)
    const env = line.startsWith('python ') ? { DOCS_PYTHON: pythonFor('examples') } : {}
    const { stdout, stderr } = await this.shell(line, env)
    if (line.startsWith('foldwise serve')) {
      this.server = { url: new URL(stdout), pid: Number(/kill (\d+)/.exec(stderr)[1]) }
    }
    if (prints) {
      this.ids[prints] = stdout.split(/\W+/).find((word) => isRunId(word) && !Object.values(this.ids).includes(word))
      expect(this.ids[prints], `${line} prints no new id`).toBeDefined()
    }
  }

  /** To the server that the page has started, which has another port if the usual one was taken. */
  async request(line) {
    expect(this.server, `${line} comes before any server`).toBeDefined()
    expect(line).toContain(USUAL_ADDRESS)
    const { origin, searchParams } = this.server.url
    const env = { TOKEN: searchParams.get('token'), no_proxy: '127.0.0.1' }
    const { stdout } = await this.shell(line.replace(USUAL_ADDRESS, origin), env)
    expect(JSON.parse(stdout), line).toMatchObject({ ok: true })
  }

  async file({ file, text }) {
    writeFileSync(join(this.folder, file), await this.prepare(text))
  }

  async experiment({ text }) {
    const experiment = experimentIn(text)
    await this.file({ file: 'block.json', text: JSON.stringify(experiment) })
    await this.command({ text: commandFor('block.json', experiment) })
  }

  async quotation({ file, text }) {
    layOut(file, this.folder)
    expect(this.read(file)).toContain(text)
  }

  async endServer() {
    if (!this.server) return
    process.kill(this.server.pid)
    await until('the server to end', () => !isRunning(this.server.pid))
  }
}

/** Fails at the first step that does. Gives the reader, with the runs and files that were made. */
export async function follow(steps, env = {}) {
  const reader = new Reader(env)
  // A page may quote a file before the command that writes it.
  const quotationsLast = steps.toSorted((a, b) => Number(a.kind === 'quotation') - Number(b.kind === 'quotation'))
  onTestFinished(() => reader.endServer())
  for (const step of quotationsLast) await reader[step.kind](step)
  return reader
}
