// The built command, as a real process.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { BUILT, scratch } from './setting'

export function commandLine(home = scratch(), env = {}, executable = process.execPath) {
  function start(args, options = {}) {
    const child = spawn(executable, [join(BUILT, 'cli.cjs'), ...args], {
      env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined, FOLDWISE_HOME: home, ...env },
      ...options,
    })
    const output = { stdout: '', stderr: '' }
    for (const name of ['stdout', 'stderr']) {
      child[name].setEncoding('utf8').on('data', (text) => (output[name] += text))
    }
    return { child, output, ended: once(child, 'close').then(([status]) => ({ status, ...output })) }
  }
  const run = (args, options) => start(args, options).ended
  async function json(...args) {
    const { status, stdout, stderr } = await run([...args, '--json'])
    if (status !== 0) throw new Error(`${args.join(' ')} ended with status ${status}:\n${stderr}`)
    return JSON.parse(stdout)
  }
  return { home, start, run, json, train: (experiment) => json('train', experimentFile(experiment)) }
}

export function experimentFile(experiment) {
  const file = join(scratch(), 'experiment.json')
  writeFileSync(file, JSON.stringify(experiment))
  return file
}
