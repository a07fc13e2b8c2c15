// The cost of held-out dialogues, and how much of it the context saves.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { sum } from '#shared/arrays'
import { formatScore } from '#shared/format'
import { commandLine } from '../support/cli'
import { sesOf } from '../support/conversations'
import { csvRows, fileWith } from '../support/data'
import { DATA } from '../support/setting'
import { report } from '../support/targets'

const PATH = join(DATA, 'dialogues', 'coffee_orders.ses')
const SCORED = 300

export async function dialogues() {
  const cli = commandLine()
  const train = (name) => cli.train({ task: 'suggest', data: { path: PATH }, split: { folds: 1 }, model: { name } })
  const hred = await train('hred')
  const flat = await train('flat_gru')
  const told = ({ summary }) =>
    `${formatScore(summary.bitsPerToken.mean)} bits a token, MRR ${formatScore(summary.mrr.mean)}`
  report(
    'hred on a held-out fifth of the dialogues',
    `${told(hred)} (flat_gru: ${told(flat)})`,
    '2.9 or fewer',
    hred.summary.bitsPerToken.mean <= 2.9,
  )

  const lines = readFileSync(PATH, 'utf8').trim().split('\n')
  const heldOut = csvRows((await cli.run(['splits', hred.id])).stdout)
    .filter(({ role }) => role === 'test')
    .slice(0, SCORED)
  const all = heldOut.map(({ sample }) => lines[sample].split('\t'))
  // The other conversation has as many turns before, so only what was said in them differs.
  const pairs = all.flatMap((turns, index) =>
    turns.slice(1).flatMap((answer, before) => {
      const other = [...all.slice(index + 1), ...all.slice(0, index)].find(({ length }) => length > before + 1)
      return other ? { answer, own: turns.slice(0, before + 1), other: other.slice(0, before + 1) } : []
    }),
  )
  async function bitsAfter(side) {
    const files = [pairs.map((pair) => pair[side]), pairs.map(({ answer }) => [answer])].map((own) =>
      fileWith('turns.ses', sesOf(own)),
    )
    const rows = (await cli.run(['predict', hred.id, files[0], '--candidates', files[1]])).stdout
      .trim()
      .split('\n')
      .slice(1)
    const costs = rows.map((row) => row.split(',').slice(-2).map(Number))
    return sum(costs.map(([bits]) => bits)) / sum(costs.map(([bits, each]) => bits / each))
  }
  const own = await bitsAfter('own')
  const other = await bitsAfter('other')
  report(
    `${pairs.length} later turns after another conversation's turns`,
    `${formatScore(other)} bits a token, against ${formatScore(own)} after their own`,
    'a tenth more, or worse',
    other >= 1.1 * own,
  )
}
