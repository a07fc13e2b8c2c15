// Converts damaged copies of one seed after another, and prints a line before and after each.
import { writeSync } from 'node:fs'
import { join } from 'node:path'
import { convertAnyDataset } from '#electron/datasets/kinds'
import { chainOf, InputError, messageOf } from '#shared/errors'
import { randomFor } from '#shared/random'
import { folderWith } from '../support/data'
import { clearScratch, scratch } from '../support/setting'
import { damaged } from './damage'

export const MOST_BYTES = 768 * 2 ** 20
export const MOST_SECONDS = 5
const MOST_MESSAGE = 2000
/** What a caught bug leaves in a message. */
const GARBLED =
  /\[object |\bundefined\b|Cannot read prop|is not a function|is not iterable|Invalid (typed )?array length|out of range|outside (the|buffer) bounds|Maximum call stack/

const say = (message) => writeSync(1, `${JSON.stringify(message)}\n`)

/** Round 0 is the seed itself. */
export function variantOf(seed, round) {
  const { files, done } =
    round === 0 ? { files: seed.files, done: [] } : damaged(seed.files, randomFor(seed.name, round))
  return { files: seed.pack ? seed.pack(files) : files, done }
}

function faultIn(error, folder, round) {
  if (!(error instanceof InputError)) return error.stack
  if (round === 0) return `the sound seed is refused: ${error.message}`
  if (chainOf(error).some((link) => /allocation failed/.test(messageOf(link)))) return 'it asks for too much memory'
  const { message } = error
  if (!message.includes(folder) && !/data\.\w+/.test(message)) return `no file is named in: ${message}`
  return message.length > MOST_MESSAGE || GARBLED.test(message) ? `unclear: ${message.slice(0, 300)}` : undefined
}

async function tryOne(seed, round) {
  const folder = folderWith(variantOf(seed, round).files)
  const source = { ...seed.options, path: join(folder, seed.path) }
  const before = process.cpuUsage()
  const outcome = await convertAnyDataset({ source, folder: scratch() }).then(
    ({ samples }) => ({ isRead: true, fault: samples > 0 ? undefined : 'it gives no samples' }),
    (error) => ({ fault: faultIn(error, folder, round) }),
  )
  const { user, system } = process.cpuUsage(before)
  const bytes = Math.max(1024 * process.resourceUsage().maxRSS, process.memoryUsage().arrayBuffers)
  clearScratch()
  if (bytes > MOST_BYTES) return { fault: `it takes ${Math.round(bytes / 2 ** 20)} MiB`, isSpent: true }
  return user + system > 1e6 * MOST_SECONDS ? { fault: `it takes ${((user + system) / 1e6).toFixed(1)} s` } : outcome
}

/** `cases` are pairs of a seed and a round. It stops early once its peak of memory would hide the next one's. */
export async function work(cases, first) {
  for (let place = first; place < cases.length; place++) {
    say({ begun: place })
    const { isSpent, ...outcome } = await tryOne(...cases[place])
    say({ ended: place, ...outcome })
    if (isSpent) return
  }
}
