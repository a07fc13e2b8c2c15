import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import type { Card } from '#shared/api/system'
import { findProgram } from './programs'

const QUERY = ['--query-gpu=index,uuid,memory.total,memory.used,utilization.gpu,name', '--format=csv,noheader,nounits']
const MIB = 2 ** 20

const entriesOf = (list: string): string[] => list.split(',').map((text) => text.trim())

/** A card may answer [N/A]. */
const scaled = (text: string, unit: number): number | null =>
  Number.isFinite(Number(text)) ? unit * Number(text) : null

/** Empty without a working NVIDIA driver, or with one too old for the question. */
async function askDriver(args: readonly string[], env: NodeJS.ProcessEnv): Promise<string> {
  const program = findProgram(['nvidia-smi'], env)
  if (!program) return ''
  return (await promisify(execFile)(program, args, { env, timeout: 20_000 }).catch(() => ({ stdout: '' }))).stdout
}

/** The highest compute capability among the cards, or 0. */
export async function newestCapability(env: NodeJS.ProcessEnv): Promise<number> {
  const answer = await askDriver(['--query-gpu=compute_cap', '--format=csv,noheader'], env)
  return Math.max(0, ...(answer.match(/^\d+\.\d+/gm) ?? []).map(Number))
}

export async function findCards(env = process.env): Promise<Card[]> {
  const stdout = await askDriver(QUERY, env)
  const rows = [...stdout.matchAll(/^(\d+), (\S+), ([^,]+), ([^,]+), ([^,]+), (.+?)\r?$/gm)]
  const cards = rows.map(([, index, id, memory, used, load, name]) => ({
    index: Number(index),
    id,
    name,
    memoryBytes: scaled(memory, MIB),
    usedBytes: scaled(used, MIB),
    load: scaled(load, 0.01),
  }))
  // A card that is divided by MIG is used through its slices, which the query above does not list.
  const entries = cards.length > 0 ? entriesOf(env.CUDA_VISIBLE_DEVICES ?? '') : []
  const slices = [...new Set(entries.filter((entry) => entry.startsWith('MIG-')))].map((id, slice) => ({
    index: cards.length + slice,
    id,
    name: `MIG slice ${id.slice(4, 16)}`,
    memoryBytes: null,
    usedBytes: null,
    load: null,
  }))
  return [...cards, ...slices]
}

/** Honours a CUDA_VISIBLE_DEVICES of the user or their cluster. As in CUDA, the list ends at an entry that names no card. */
export function visibleCards(cards: readonly Card[], { CUDA_VISIBLE_DEVICES: list }: NodeJS.ProcessEnv): Card[] {
  if (list === undefined) return [...cards]
  const visible: Card[] = []
  for (const entry of entriesOf(list)) {
    const card = cards.find(
      ({ index, id }) => entry === String(index) || entry === id || (entry.startsWith('GPU-') && id.startsWith(entry)),
    )
    if (!card) break
    visible.push(card)
  }
  return visible
}
