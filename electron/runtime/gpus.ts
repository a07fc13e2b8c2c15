import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import type { Card } from '#shared/system'
import { findProgram } from './programs'

const QUERY = ['--query-gpu=index,uuid,memory.total,memory.used,utilization.gpu,name', '--format=csv,noheader,nounits']
const MIB = 2 ** 20

/** A card may answer [N/A]. */
const scaled = (text: string, unit: number): number | null =>
  Number.isFinite(Number(text)) ? unit * Number(text) : null

/** Empty without a working NVIDIA driver. */
export async function findCards(env = process.env): Promise<Card[]> {
  const program = findProgram(['nvidia-smi'], env)
  if (!program) return []
  const { stdout } = await promisify(execFile)(program, QUERY, { env, timeout: 20_000 }).catch(() => ({ stdout: '' }))
  const rows = [...stdout.matchAll(/^(\d+), (\S+), ([^,]+), ([^,]+), ([^,]+), (.+?)\r?$/gm)]
  return rows.map(([, index, id, memory, used, load, name]) => ({
    index: Number(index),
    id,
    name,
    memoryBytes: scaled(memory, MIB),
    usedBytes: scaled(used, MIB),
    load: scaled(load, 0.01),
  }))
}

/** Honours a CUDA_VISIBLE_DEVICES of the user or their cluster. As in CUDA, the list ends at an entry that names no card. */
export function visibleCards(cards: readonly Card[], { CUDA_VISIBLE_DEVICES: list }: NodeJS.ProcessEnv): Card[] {
  if (list === undefined) return [...cards]
  const visible: Card[] = []
  for (const entry of list.split(',').map((text) => text.trim())) {
    const card = cards.find(
      ({ index, id }) => entry === String(index) || (entry.startsWith('GPU-') && id.startsWith(entry)),
    )
    if (!card) break
    visible.push(card)
  }
  return visible
}
