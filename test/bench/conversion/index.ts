// Converts a large file of each format beside its usual reader in Python, and at a tenth of the size for the memory.
import { fork } from 'node:child_process'
import { on } from 'node:events'
import { join } from 'node:path'
import { median } from '#shared/arrays'
import { unwrap } from '#shared/errors'
import { formatBytes } from '#shared/format'
import { removeTemporary, sizeOf } from '#electron/files/disk'
import { fileWith } from '../../support/data'
import { pythonFor, runPython } from '../../support/python'
import { BUILT, clearScratch, scratch } from '../../support/setting'
import { report } from '../../support/targets'
import * as arrays from './arrays'
import * as images from './images'
import * as recordings from './recordings'
import * as sound from './sound'
import * as tables from './tables'
import * as volumes from './volumes'

/**
 * A case has a `name`, its `peer`'s name, `write(folder, scale)`, which gives the settings that read what it has written,
 * and `python`, which reads sys.argv[1] into memory.
 */
const CASES = [arrays, tables, recordings, sound, images, volumes].flatMap(({ cases }) => cases)
/** Of the smaller file, in units of about 20 MB. */
const SCALE = Number(process.env.FOLDWISE_SCALE ?? 1)
const REPEATS = Number(process.env.FOLDWISE_REPEATS ?? 3)
/** The garbage collector lets memory drift by about this much. */
const SAME_MEMORY = 1.25

/** Adds the peak of memory to each message of the reader. */
const WITH_PEAK = `
const send = process.send.bind(process)
process.send = (message, ...rest) => send({ ...message, peak: 1024 * process.resourceUsage().maxRSS }, ...rest)`

const secondsSince = (started) => (performance.now() - started) / 1000

/** The real reader process, from its start until the copy is checked and on disk. */
async function convert(source) {
  const folder = scratch()
  const execArgv = ['--require', fileWith('peak.cjs', WITH_PEAK)]
  const started = performance.now()
  const reader = fork(join(BUILT, 'reader.cjs'), { execArgv, env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined } })
  reader.send({ source, folder })
  for await (const [message] of on(reader, 'message', { close: ['exit'] })) {
    if (!('ok' in message)) continue
    const seconds = secondsSince(started)
    reader.kill()
    removeTemporary(folder)
    unwrap(message)
    return { seconds, peak: message.peak }
  }
  throw new Error(`The reader ended without an answer on ${source.path}.`)
}

const runPeer = (...args) => runPython('formats', 'test/bench/conversion/peer.py', args)

async function measureCase({ name, peer, write, python }) {
  const small = await convert(await write(scratch(), SCALE))
  const folder = scratch()
  const source = await write(folder, 10 * SCALE)
  const inside = Number(runPeer(source.path, python, 'again').trim().split(/\s/).at(-1))
  const ours = []
  const theirs = []
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    ours.push(await convert(source))
    const started = performance.now()
    runPeer(source.path, python)
    theirs.push(secondsSince(started))
  }
  const seconds = median(ours.map((own) => own.seconds))
  const peak = median(ours.map((own) => own.peak))
  report(
    `converting ${formatBytes(await sizeOf(folder))} of ${name}`,
    `${seconds.toFixed(2)} s, and a script that only reads it with ${peer} ${median(theirs).toFixed(2)} s (${inside.toFixed(2)} s without starting)`,
    'no slower',
    seconds <= median(theirs),
  )
  report(
    `the memory for ${name}`,
    `${formatBytes(peak)}, and ${formatBytes(small.peak)} for a tenth of it`,
    `at most ${SAME_MEMORY} times as much`,
    peak <= SAME_MEMORY * small.peak,
  )
  clearScratch()
}

/** FOLDWISE_ONLY picks cases by a part of their names. */
export async function conversion() {
  pythonFor('formats')
  const only = (process.env.FOLDWISE_ONLY ?? '').toLowerCase()
  for (const own of CASES.filter(({ name }) => name.toLowerCase().includes(only))) await measureCase(own)
}
