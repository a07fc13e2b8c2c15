// `npm run fuzz [-- --rounds N] [FILTER]`: every damaged dataset must give data or a clear error, in little time and memory.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, mkdtempSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { parseArgs } from 'node:util'
import { range } from '#shared/arrays'
import { formatCount } from '#shared/format'
import { folderWith } from '../support/data'
import { report } from '../support/targets'
import { allSeeds } from './seeds'
import { MOST_BYTES, MOST_SECONDS, variantOf, work } from './worker'

/** Far beyond the cap on processor time, since the machine may be busy. */
const HUNG_MS = 60_000
const MOST_SHOWN = 3

const { values, positionals } = parseArgs({
  options: { rounds: { type: 'string', default: '1000' }, worker: { type: 'string' } },
  allowPositionals: true,
})
const seeds = (await allSeeds()).filter(({ name }) => name.toLowerCase().includes(positionals.join(' ').toLowerCase()))
const cases = seeds.flatMap((seed) => range(Number(values.rounds) + 1).map((round) => [seed, round]))

/** The system's limits stop a runaway before it takes the machine with it. */
function startWorker(first) {
  const limits = `ulimit -d ${(3 * MOST_BYTES) / 1024}; ulimit -f ${2 ** 21}; exec "$@"`
  const command = [process.execPath, ...process.argv.slice(1), '--worker', String(first)]
  return spawn('sh', ['-c', limits, 'sh', ...command], { stdio: ['ignore', 'pipe', 'inherit'] })
}

/** Adds an outcome for each case that one worker gets through, and for the one that ends it. */
async function runWorker(outcomes) {
  const first = outcomes.length
  const child = startWorker(first)
  const closed = once(child, 'close')
  const watchdog = setTimeout(() => child.kill('SIGKILL'), HUNG_MS)
  for await (const line of createInterface(child.stdout)) {
    watchdog.refresh()
    const message = line.startsWith('{') ? JSON.parse(line) : {}
    if ('ended' in message) outcomes.push(message)
  }
  const [status, signal] = await closed
  clearTimeout(watchdog)
  if (status !== 0 || outcomes.length === first) {
    outcomes.push({ fault: `it hangs or ends the process (${signal ?? status})` })
  }
}

function show([seed, round], fault) {
  const { files, done } = variantOf(seed, round)
  const kept = mkdtempSync(join(tmpdir(), 'foldwise-fuzz-'))
  cpSync(folderWith(files), kept, { recursive: true })
  console.log(`${seed.name}, round ${round} (${done.join('; ')}), kept in ${kept}:\n  ${fault}\n`)
}

async function supervise() {
  const outcomes = []
  while (outcomes.length < cases.length) await runWorker(outcomes)
  const faults = outcomes.flatMap(({ fault }, place) => (fault ? { fault, own: cases[place] } : []))
  for (const seed of seeds) {
    for (const { own, fault } of faults.filter(({ own }) => own[0] === seed).slice(0, MOST_SHOWN)) show(own, fault)
  }
  const read = outcomes.filter(({ isRead }) => isRead).length
  report(
    `${formatCount(cases.length)} copies of ${seeds.length} datasets, each in ${MOST_SECONDS} s and ${MOST_BYTES / 2 ** 20} MiB`,
    `${formatCount(read)} read, ${formatCount(cases.length - read - faults.length)} refused, ${faults.length} faults`,
    'no fault',
    cases.length > 0 && faults.length === 0,
  )
}

await (values.worker === undefined ? supervise() : work(cases, Number(values.worker)))
