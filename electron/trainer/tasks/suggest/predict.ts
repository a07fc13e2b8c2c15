// Suggests, or ranks given candidates, for each conversation of a file.
import { csvLine, shortestFloat32 } from '#shared/csv'
import { InputError } from '#shared/errors'
import { formatCount, listSome, plural, quote } from '#shared/format'
import { LIMITS } from '#shared/limits'
import type { PredictJob } from '#shared/runs/export'
import { presentColumns, readConversations } from '../../../datasets/conversations/read'
import { locateDataset } from '../../../datasets/formats'
import { hasExtension } from '../../../datasets/formats/format'
import { absolutePath } from '../../../files/disk'
import { TABLE_EXTENSIONS } from '../../../files/table'
import { linesOf } from '../../../files/text'
import type { Predicted } from '../trainer'
import { withLibraries } from '../../../files/on-demand'
import { Speaker } from './speaker'

function upToLimit<Item>(path: string, all: Iterable<Item>): Item[] {
  const items: Item[] = []
  for (const item of all) {
    if (items.push(item) > LIMITS.contexts) {
      throw new InputError(`${path}: one prediction takes up to ${formatCount(LIMITS.contexts)} conversations.`)
    }
  }
  return items
}

export async function predictTurns(job: PredictJob): Promise<Predicted> {
  const { conversation, text, ignore } = job.target.settings.data
  const { search } = job
  const notes: string[] = []
  const source = { ...job.source, conversation: job.source.conversation ?? conversation, text: job.source.text ?? text }
  const { path, kind } = await withLibraries(() =>
    locateDataset(hasExtension(absolutePath(source.path), TABLE_EXTENSIONS) ? source : job.source),
  )
  if (kind !== 'conversations') {
    throw new InputError(
      `${path} holds no conversations. Give a .ses or .jsonl file, or a table with a conversation column and a text column.`,
    )
  }
  const ignored = source.ignore ?? presentColumns({ ...source, path }, ignore)
  const contexts = upToLimit(path, readConversations({ ...source, path, ignore: ignored }, notes))
  const lists =
    search.candidates === undefined
      ? undefined
      : upToLimit(search.candidates, linesOf(search.candidates)).filter((line) => line.text.trim() !== '')
  if (lists && lists.length !== contexts.length) {
    throw new InputError(
      `${search.candidates} has ${plural(lists.length, 'line')} of candidates, and ${path} has ${plural(contexts.length, 'conversation')}.`,
    )
  }
  const speaker = await Speaker.open(job)
  const lines: string[] = []
  const unknown = new Set<string>()
  for (const [sample, { turns, id }] of contexts.entries()) {
    const found = await speaker.suggest(turns, search, lists?.[sample].text.split('\t'), sample)
    for (const word of found.unknown) unknown.add(word)
    found.suggestions.forEach((own, rank) =>
      lines.push(
        csvLine([
          sample,
          rank + 1,
          own.text,
          ...[own.bits, own.bitsPerToken].map((bits) => shortestFloat32(Math.fround(bits))),
          ...(id === undefined ? [] : [id]),
        ]),
      ),
    )
  }
  const message = `The model does not know ${plural(unknown.size, 'word')}: ${listSome([...unknown].map(quote))}.`
  return {
    csv:
      csvLine([
        'sample',
        'rank',
        'text',
        'bits',
        'bitsPerToken',
        ...(contexts.at(0)?.id === undefined ? [] : ['conversation']),
      ]) + lines.join(''),
    ...{ samples: contexts.length, suggestions: lines.length, counts: [], labelled: 0, metrics: null, notes },
    warnings: unknown.size > 0 ? [{ code: 'unknown-words', message }] : [],
  }
}
