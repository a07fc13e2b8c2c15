// Conversations as people have them: .ses, JSON Lines, and tables with a turn in each row.
import { InputError } from '#shared/errors'
import type { DataSource } from '#shared/experiment/schema'
import { listSome, plural, quote, quoterFor } from '#shared/format'
import type { RoleEntry } from '#shared/samples/roles'
import { TABLE_EXTENSIONS } from '../../files/table'
import { linesOf } from '../../files/text'
import { hasExtension, type Format, type Probe } from '../formats/format'
import { GROUP_NAME, simplify } from '../formats/tables/header'
import { checkWidth, namesOf, openWithHeader, withHeader, type Sheet } from '../formats/tables/sheet'
import { pastMidnight, readTime } from '../formats/tables/times'
import { canonicalName, foldedName, idName } from '../names'
import { Roles } from '../roles/roles'
import { BY_NAME, giveSetRoles } from '../roles/table'
import { meaningOf } from '../roles/words'

export interface RawConversation {
  turns: string[]
  user: string | null
  /** To start a message with. */
  place: string
  /** In a table. */
  id?: string
}

const CONVERSATION_NAME = /^(conversation|conv|dialog(ue)?|session|chat|thread)(id|no|number)?$/
const TEXT_NAME = /^(text|utterance|message|query|content|sentence)(text)?$/
const ORDER_NAME =
  /^((turn|utterance|message)(id|no|number|index|idx)?|order|position|(query|date)?time(stamp)?|createdat)$/
const TURNS_KEY = /^(turns|messages|conversations?|dialog(ue)?|utterances|queries)$/
const REPLY_KEY = /^(response|answer|reply|assistant|completion)(text)?$/
const NOT_SPOKEN = ['system', 'developer', 'tool', 'function']

/** A speaker takes turns within a conversation, so it is nobody's user. */
const namesUser = (name: string): boolean =>
  GROUP_NAME.test(simplify(name)) || (meaningOf(name) === 'subject' && !/speaker/i.test(name))

const SES = ['.ses']

export const isSes = (path: string): boolean => hasExtension(path, SES)

function* readSes({ path }: DataSource): Generator<RawConversation> {
  for (const { text, number } of linesOf(path)) {
    if (text.trim() !== '') yield { turns: text.split('\t'), user: null, place: `${path}, line ${number}` }
  }
}

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

/** The key of the second half of an exchange. A message with a role is one speaker's, so it has none. */
function replyIn(turn: unknown): string | undefined {
  if (!isObject(turn) || (turn.role ?? turn.from) !== undefined) return undefined
  return Object.keys(turn).find((key) => REPLY_KEY.test(simplify(key)) && typeof turn[key] === 'string' && turn[key])
}

/** A message's content is text, or parts of which some are. */
function textIn(turn: unknown): string | undefined {
  if (typeof turn === 'string') return turn
  if (!isObject(turn)) return undefined
  const key = Object.keys(turn).find((own) => TEXT_NAME.test(simplify(own)) || own === 'value')
  const content = key === undefined ? undefined : (turn[key] ?? '')
  if (Array.isArray(content)) {
    return content
      .map((part) => (isObject(part) ? part.text : (part as unknown)))
      .map((own) => (typeof own === 'string' ? own : ''))
      .join(' ')
  }
  return typeof content === 'string' ? content : undefined
}

function* readJsonLines({ path, text: turnsKey, group }: DataSource, notes: string[]): Generator<RawConversation> {
  let unspoken = 0
  for (const { text, number } of linesOf(path)) {
    if (text.trim() === '') continue
    const place = `${path}, line ${number}`
    let value: unknown
    try {
      value = JSON.parse(text)
    } catch (error) {
      throw new InputError(`${place}: this is not JSON. Each line must be one whole conversation.`, { cause: error })
    }
    const record = isObject(value) ? value : {}
    const under = (given: typeof group, isUsual: (key: string) => boolean, fits: (own: unknown) => boolean): unknown =>
      Object.entries(record).find(
        ([key, own]) => (given === undefined ? isUsual(key) : key === given) && fits(own),
      )?.[1]
    const turns = Array.isArray(value) ? value : under(turnsKey, (key) => TURNS_KEY.test(simplify(key)), Array.isArray)
    if (!Array.isArray(turns)) {
      throw new InputError(
        `${place}: there is no list of turns or messages. Its keys are ${listSome(Object.keys(record).map(quoterFor(Object.keys(record)))) || 'none'}; choose one with data.text.`,
      )
    }
    const user = under(group, namesUser, (own) => typeof own === 'string' || typeof own === 'number') as
      string | number | undefined
    if (group !== undefined && user === undefined) {
      throw new InputError(`${place}: there is no ${quote(String(group))} (data.group).`)
    }
    const spoken = turns.flatMap((turn: unknown, index) => {
      if (isObject(turn) && NOT_SPOKEN.some((role) => role === (turn.role ?? turn.from))) return (unspoken++, [])
      const own = textIn(turn)
      if (own === undefined) {
        throw new InputError(`${place}, turn ${index + 1}: expected text, or a message with a content or a text.`)
      }
      const reply = replyIn(turn)
      if (reply) {
        throw new InputError(
          `${place}, turn ${index + 1}: its ${quote(reply)} would be lost. Make that a turn of its own.`,
        )
      }
      return own
    })
    yield { turns: spoken, user: user === undefined ? null : String(user), place }
  }
  if (unspoken > 0) notes.push(`Left out: ${plural(unspoken, 'message')} of the system or of tools.`)
}

/** A turn that starts with a quotation mark runs on to the next one, and takes the rows between with it. */
function hasSwallowedRows({ separator, first }: Sheet, text: string, id: number, name: string): boolean {
  if (separator === '') return false
  const rows = text.split('\n').map((line) => line.split(separator))
  return rows
    .slice(1)
    .some((cells) => cells.length === first.cells.length && (separator === '\t' || idName(cells[id]) === name))
}

/** Those of the columns that a table has. */
export function presentColumns(source: DataSource, columns: DataSource['ignore']): DataSource['ignore'] {
  if (!columns || !hasExtension(source.path, TABLE_EXTENSIONS)) return undefined
  const named = namesOf(openWithHeader(source.path, source))
  return columns.filter((column) =>
    typeof column === 'number' ? column <= named.names.length : named.matching(column).length > 0,
  )
}

type Gathering = Omit<RawConversation, 'turns'> & { turns: [at: number, text: string][] }

function* readTable(source: DataSource, notes: string[], entries: RoleEntry[]): Generator<RawConversation> {
  const sheet = openWithHeader(source.path, source)
  const roles = new Roles(sheet.header, sheet.first.cells.length, sheet.at(sheet.first.line))
  const { named } = roles
  for (const column of source.ignore ?? []) {
    roles.give(named.take('ignore', column), { role: 'ignored', why: 'Set in data.ignore.' })
  }
  giveSetRoles(roles, source)
  const id = roles.first('id') ?? named.take('conversation', source.conversation, CONVERSATION_NAME)
  const text = roles.first('signal') ?? named.take('text', source.text, TEXT_NAME)
  if (id === undefined || text === undefined) {
    throw new InputError(
      `${sheet.at(sheet.first.line)}: name the columns with data.conversation and data.text. They are ${listSome(named.names.map(quoterFor(named.names)), 8)}.`,
    )
  }
  const persons = named
    .rest()
    .filter(
      (column) =>
        !source.literal && meaningOf(named.names[column] ?? '') === 'subject' && namesUser(named.names[column]),
    )
  const user =
    roles.first('subject') ??
    (source.group === undefined ? persons.at(0) : undefined) ??
    named.take('group', source.group, GROUP_NAME)
  const order = roles.first('time') ?? named.takeFirst(ORDER_NAME)
  for (const [column, role] of [
    [id, 'id'],
    [text, 'signal'],
    [user, 'subject'],
    [order, 'time'],
  ] as const) {
    roles.give(column, { role, why: BY_NAME })
  }
  const unread = named.rest()
  for (const column of unread) roles.give(column, { role: 'ignored', why: 'Not needed.' })
  entries.push(...roles.entries())
  const all = new Map<string, Gathering>()
  const latest = new Map<string, Gathering>()
  for (const row of sheet.rows()) {
    checkWidth(sheet, row)
    const place = sheet.at(row.line)
    const name = idName(sheet.nameIn(row, id) ?? '')
    const own = sheet.nameIn(row, user)
    if (name === '') throw new InputError(`${place}: the conversation is missing.`)
    if (hasSwallowedRows(sheet, row.cells.at(text) ?? '', id, name)) {
      throw new InputError(
        `${place}: a quotation mark opens a turn that runs over the next rows. Put that turn in quotation marks, and double its own.`,
      )
    }
    const key = JSON.stringify([name, foldedName(canonicalName(own ?? ''))])
    const conversation = all.get(key) ?? { turns: [], user: own, place, id: row.cells.at(id) }
    const last = latest.get(name)
    // Numbers may start again for each user. Speakers take turns instead.
    if (last && last !== conversation && (last.turns.length < 2 || conversation.turns.length > 0)) {
      throw new InputError(
        `${place}: conversation ${quote(name)} has more than one user. If column ${named.title(user ?? 0)} names the speaker, list it in data.ignore. If it names the user, sort the rows by it.`,
      )
    }
    latest.set(name, conversation)
    const at =
      order === undefined
        ? 0
        : readTime(row.cells.at(order), () => `${sheet.atCell(row.line, order)} (which data.ignore can leave out)`)
    conversation.turns.push([
      pastMidnight(at, order === undefined ? undefined : row.cells.at(order), conversation.turns.at(-1)?.[0]),
      row.cells.at(text) ?? '',
    ])
    all.set(key, conversation)
  }
  notes.push(
    ...sheet.notes,
    `Turns are in the order of ${order === undefined ? 'the rows' : `column ${named.title(order)}`}.`,
  )
  if (unread.length > 0) notes.push(`Not read: column ${listSome(unread.map(named.title))}.`)
  for (const { turns, ...rest } of all.values()) {
    yield { ...rest, turns: turns.sort(([a], [b]) => a - b).map(([, own]) => own) }
  }
}

/** Anything else is read as a table. */
const LINE_FORMATS = [
  { extensions: SES, read: readSes },
  { extensions: ['.jsonl', '.ndjson'], read: readJsonLines },
]
const EXTENSIONS = LINE_FORMATS.flatMap(({ extensions }) => extensions)

/** A table adds its columns to `roles`. */
export function readConversations(
  source: DataSource,
  notes: string[],
  roles: RoleEntry[] = [],
): Iterable<RawConversation> {
  const format = LINE_FORMATS.find(({ extensions }) => hasExtension(source.path, extensions))
  return format ? format.read(source, notes) : readTable(source, notes, roles)
}

function isTableOfTurns(probe: Probe): boolean {
  const { path, source } = probe
  if (!hasExtension(path, TABLE_EXTENSIONS)) return false
  if (source.conversation !== undefined || source.text !== undefined) return true
  const named = namesOf(withHeader(probe.headOf(path)))
  return [CONVERSATION_NAME, TEXT_NAME].every((name) => named.matching(name).length > 0)
}

export const conversationsFormat: Format = {
  name: 'conversations',
  kind: 'conversations',
  extensions: EXTENSIONS,
  description: `conversations in ${EXTENSIONS.join(', ')} or a table`,
  standsAlone: true,
  options: ['conversation', 'text', 'words', 'case'],
  settings: ['text', 'words', 'case'],
  recognise(probe) {
    const files = [probe.path]
    if (probe.isFolder) return undefined
    if (hasExtension(probe.path, EXTENSIONS)) return { files }
    return isTableOfTurns(probe)
      ? { files, settings: ['conversation', 'text', 'words', 'case', 'group', 'ignore'] }
      : undefined
  },
}
