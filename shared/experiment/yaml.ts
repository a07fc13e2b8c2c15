// An experiment as YAML or JSON text, before its settings are checked.
import {
  isAlias,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  parseDocument,
  stringify,
  type Alias,
  type Document,
  type ErrorCode,
  type Node,
  type YAMLMap,
} from 'yaml'
import { InputError } from '../errors'
import { formatBytes, formatCount, quote } from '../format'
import { LIMITS } from '../limits'
import { isDraft, valueAt, type Draft } from './settings'

export interface DraftFile {
  draft: Draft
  locate: (key: string) => string
}

type Refuse = (offset: number | undefined, cause: string) => never

/** Values are names, numbers, lists and sections, each counted as often as an alias repeats it. */
const MOST = { signs: 50_000, values: 100_000, levels: 20, aliases: 1000 }
const SIGNS = new Set(':-?,[]{}')
const TOO_DEEP = `lists and sections may lie up to ${MOST.levels} deep in one another`
const MISPLACED = 'this line does not fit those above it. Check its indentation, and put text with ": " in quotes'
const TAGGED = 'tags, which start with "!", are not read. If it is text, put it in quotes'
const UNREADABLE = 'this is not valid YAML. Check the brackets, commas and indentation, and put unusual text in quotes'

const FAULTS: Partial<Record<ErrorCode, string>> = {
  BAD_DQ_ESCAPE: 'a backslash has a special meaning between double quotes. Use single quotes, or forward slashes',
  BAD_INDENT: 'the indentation is uneven, or a bracket is not closed',
  BAD_SCALAR_START: 'text that starts with this sign must be in quotes',
  BLOCK_AS_IMPLICIT_KEY: MISPLACED,
  MULTILINE_IMPLICIT_KEY: 'expected "name: value", with a space after the colon',
  KEY_OVER_1024_CHARS: 'a name may have up to 1,024 characters',
  MISSING_CHAR: 'something is missing: a closing quote or bracket, a comma, or the ": " after a name',
  MULTIPLE_DOCS: 'a file holds one experiment, and "---" starts a second',
  RESOURCE_EXHAUSTION: TOO_DEEP,
  TAB_AS_INDENT: 'indent with spaces, not tabs',
  TAG_RESOLVE_FAILED: TAGGED,
  BAD_COLLECTION_TYPE: TAGGED,
}

/** Counts first, which is many times quicker than parsing a text that is far too long for an experiment. */
function parseText(text: string, source: string, lineCounter: LineCounter): Document {
  let signs = 0
  for (const token of new Lexer().lex(text)) {
    if (SIGNS.has(token) && ++signs > MOST.signs) {
      throw new InputError(
        `${source}: an experiment may have up to ${formatCount(MOST.signs)} keys, items and brackets.`,
      )
    }
  }
  try {
    return parseDocument(text, { lineCounter, prettyErrors: false, uniqueKeys: false })
  } catch (error) {
    if (error instanceof RangeError) throw new InputError(`${source}: ${TOO_DEEP}.`, { cause: error })
    throw error
  }
}

/** The library's own check compares each name with all before it, which takes minutes in a large section. */
function checkNames({ items }: YAMLMap, refuse: Refuse): void {
  const seen = new Set<string>()
  for (const { key } of items) {
    if (isCollection(key)) refuse(key.range?.[0], 'a name cannot be a list or a section. Put it in quotes')
    if (!isScalar(key)) continue
    const name = String(key.value)
    if (seen.has(name)) refuse(key.range?.[0], `${quote(name)} is given twice. Keep one`)
    seen.add(name)
  }
}

/** Walks the document as it will be once its aliases are filled in, which can be vast or endless for a short text. */
function checkShape(contents: unknown, refuse: Refuse): void {
  const anchors = new Map<string, Node>()
  const aliases = new Map<Alias, Node | undefined>()
  let values = 0
  function walk(node: unknown, level: number, isRepeat: boolean): void {
    if (isPair(node)) return [node.key, node.value].forEach((part) => walk(part, level, isRepeat))
    if (!isNode(node)) return
    const offset = node.range?.[0]
    if (level > MOST.levels) refuse(offset, TOO_DEEP)
    if (++values > MOST.values) {
      refuse(offset, `an experiment may have up to ${formatCount(MOST.values)} names and values`)
    }
    if (isAlias(node)) {
      if (!isRepeat) aliases.set(node, anchors.get(node.source))
      if (aliases.size > MOST.aliases) {
        refuse(offset, `an experiment may have up to ${formatCount(MOST.aliases)} aliases`)
      }
      const anchored = aliases.get(node)
      if (!anchored) refuse(offset, `${quote(`*${node.source}`)} refers to no anchor. If it is text, put it in quotes`)
      return walk(anchored, level, true)
    }
    if (node.anchor && !isRepeat) anchors.set(node.anchor, node)
    if (isMap(node) && !isRepeat) checkNames(node, refuse)
    if (isCollection(node)) for (const item of node.items) walk(item, level + 1, isRepeat)
  }
  walk(contents, 0, false)
}

/** A name may itself have dots in it, as under `sweep.vary`. */
function offsetIn(section: unknown, key: string): number | undefined {
  for (const { key: name, value } of isMap(section) ? section.items : []) {
    if (!isScalar(name) || !`${key}.`.startsWith(`${String(name.value)}.`)) continue
    const rest = key.slice(String(name.value).length + 1)
    return rest === '' || isSeq(value) ? name.range?.[0] : offsetIn(value, rest)
  }
  return undefined
}

/** `key:` with nothing after it means the default. */
const withoutEmpty = (draft: Draft): Draft =>
  Object.fromEntries(
    Object.entries(draft)
      .filter(([, value]) => value !== null)
      .map(([name, value]) => [name, isDraft(value) ? withoutEmpty(value) : value]),
  )

export function readDraft(text: string, source: string): DraftFile {
  if (text.length > LIMITS.experimentBytes) {
    throw new InputError(`${source}: an experiment may be up to ${formatBytes(LIMITS.experimentBytes)}.`)
  }
  const lineCounter = new LineCounter()
  const at = (offset?: number): string =>
    offset === undefined ? `${source}: ` : `${source}, line ${lineCounter.linePos(offset).line}: `
  const document = parseText(text, source, lineCounter)
  const fault = document.errors.at(0) ?? document.warnings.at(0)
  if (fault) throw new InputError(`${at(fault.pos[0])}${FAULTS[fault.code] ?? UNREADABLE}.`, { cause: fault })
  checkShape(document.contents, (offset, cause) => {
    throw new InputError(`${at(offset)}${cause}.`)
  })

  const value: unknown = document.toJS({ maxAliasCount: -1 }) ?? {}
  if (!isDraft(value)) throw new InputError(`${at()}expected settings such as "data: { path: ./my-data }".`)
  let draft = withoutEmpty(value)
  // A name such as 2024 is a number to YAML.
  if (typeof valueAt(draft, 'name') === 'number') draft = { ...draft, name: String(draft.name) }
  return { draft, locate: (key) => at(offsetIn(document.contents, key)) }
}

export const toYaml = (settings: Draft): string => stringify(settings, { lineWidth: 0, aliasDuplicateObjects: false })
