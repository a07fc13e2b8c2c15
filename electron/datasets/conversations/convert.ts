// Reads a dataset of conversations once, splits it into words, and writes it as a cache.
import { createHash } from 'node:crypto'
import { wordsOf, type Splitting } from '#shared/samples/conversations'
import { UNLABELLED, type DatasetInfo, type Warning } from '#shared/samples/dataset'
import { InputError } from '#shared/errors'
import { READ_OPTION_NAMES, type DataSource } from '#shared/experiment/schema'
import { formatCount, listSome, plural } from '#shared/format'
import { LIMITS } from '#shared/limits'
import { FIXED_BY_FORMAT, type RoleEntry } from '#shared/samples/roles'
import { shortHash, writeIndex } from '../cache'
import { Digests } from '../digests'
import { canonicalName, isMissingName, nameAt, NameColumn } from '../names'
import { OriginTable } from '../origins'
import { duplicates } from '../problems'
import { refuseUnusedRoles } from '../roles/table'
import { settleSubjects } from '../subjects'
import { TURN_MARK, writeCorpus } from './corpus'
import { isSes, readConversations } from './read'

const OPTIONS = ['conversation', 'text', 'group', 'ignore', 'words', 'case', 'roles', 'exactNames', 'literal']
/** With its end, a turn of one word has two tokens. */
const UNSPLIT_TOKENS = 2.05

const splittingOf = ({ path, words, case: letterCase }: DataSource): Splitting => ({
  words: words ?? (isSes(path) ? 'spaces' : 'punctuation'),
  isLowered: letterCase ? letterCase === 'lower' : !isSes(path),
})

/** `source.path` is absolute. */
export function convertConversations(
  source: DataSource,
  folder: string,
): Omit<DatasetInfo, 'name' | 'source' | 'testSibling'> {
  const { path } = source
  const splitting = splittingOf(source)
  const notes: string[] = []
  const idle = READ_OPTION_NAMES.find((key) => source[key] !== undefined && !OPTIONS.includes(key))
  if (idle) throw new InputError(`${path} holds conversations, and data.${idle} is not for those.`)
  const numbers = new Map<string, number>()
  const users = new NameColumn()
  const digests = new Digests()
  const origins = new OriginTable()
  const roles: RoleEntry[] = []
  const ends: number[] = []
  const hashes: number[] = []
  const short: string[] = []
  let tokens = new Int32Array(2 ** 16)
  let filled = 0
  let turnCount = 0
  let empty = 0
  let hasUsers: boolean | undefined

  for (const { turns: raw, user, place, id } of readConversations(source, notes, roles)) {
    const turns = raw.map((text) => wordsOf(text, splitting)).filter(({ length }) => length > 0)
    empty += raw.length - turns.length
    if (turns.length < 2) {
      short.push(place.slice(path.length + 2))
      continue
    }
    const name = canonicalName(user ?? '')
    if ((hasUsers ??= user !== null) !== (user !== null) || (user !== null && isMissingName(name))) {
      throw new InputError(`${place}: either every conversation has a user, or none.`)
    }
    if (name.length > LIMITS.labelLength) {
      throw new InputError(`${place}: a user may be up to ${LIMITS.labelLength} characters.`)
    }
    if (user !== null) users.push(name, user)
    for (const turn of turns) {
      if (
        filled + turn.length >= LIMITS.tokens ||
        numbers.size > LIMITS.distinctWords ||
        ends.length === LIMITS.samples
      ) {
        const limits = [LIMITS.samples, LIMITS.tokens, LIMITS.distinctWords].map(formatCount)
        throw new InputError(
          `${place}: a dataset may have up to ${limits[0]} conversations, ${limits[1]} tokens and ${limits[2]} different words.`,
        )
      }
      if (filled + turn.length >= tokens.length) {
        const larger = new Int32Array(Math.min(LIMITS.tokens, 2 * (filled + turn.length)))
        larger.set(tokens)
        tokens = larger
      }
      for (const word of turn) {
        if (!numbers.has(word)) numbers.set(word, numbers.size)
        tokens[filled++] = numbers.get(word) ?? 0
      }
      tokens[filled++] = TURN_MARK
    }
    const digest = createHash('sha256').update(JSON.stringify(turns)).digest()
    digests.push(digest)
    origins.push({ id })
    hashes.push(shortHash(digest))
    ends.push(filled)
    turnCount += turns.length
  }
  if (ends.length === 0) {
    throw new InputError(
      `${path}: there is no conversation of two turns or more.${isSes(path) ? ' Turns are separated by tabs.' : ''}`,
    )
  }

  refuseUnusedRoles(source, roles)
  const samples = ends.length
  const gathered = { folder, groups: users, origins, hashes: Float64Array.from(hashes), isText: true }
  const { groups, notes: ofSubjects } = settleSubjects(source, gathered)
  const index = { labels: new Int32Array(samples), groups: groups?.codes ?? null, hashes: gathered.hashes }
  const fingerprint = digests.hashWith((sample) => (groups ? nameAt(groups, sample) : ''))
  writeIndex(folder, index)
  writeCorpus(folder, [...numbers.keys()], tokens.subarray(0, filled), Int32Array.from(ends))
  const warnings: (Warning | false)[] = [
    short.length > 0 && {
      code: 'conversations-left-out',
      message: `${plural(short.length, 'conversation is', 'conversations are')} left out for having under two turns: ${listSome(short)}.`,
    },
    empty > 0 && {
      code: 'conversations-left-out',
      message: `${plural(empty, 'empty turn is', 'empty turns are')} left out.`,
    },
    splitting.words === 'spaces' &&
      filled < UNSPLIT_TOKENS * turnCount && {
        code: 'unsplit-text',
        message: 'Nearly every turn is one word. If its script has no spaces, set data.words to punctuation.',
      },
  ]
  return {
    ...{ format: 'conversations', cuts: null, columns: null, fingerprint: fingerprint.digest('hex') },
    ...{ samples, channels: 1, length: Math.round(1 + filled / samples) },
    conversations: { ...splitting, turns: turnCount, tokens: filled + samples, distinctWords: numbers.size },
    classes: [{ name: UNLABELLED, count: samples }],
    groups: groups?.tallies ?? [],
    conventions: { roles: roles.length > 0 ? roles : [{ name: 'turns', role: 'signal', why: FIXED_BY_FORMAT }] },
    notes: [
      ...notes,
      ...ofSubjects,
      `${plural(turnCount, 'turn')}, with ${plural(numbers.size, 'different word')}${splitting.isLowered ? ' in lower case' : ''}.`,
    ],
    warnings: [...warnings.filter((warning) => warning !== false), ...duplicates(index)],
  }
}
