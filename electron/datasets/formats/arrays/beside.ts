// Gathers the labels, subjects and other lists that lie beside the signals of a file.
import { quote } from '#shared/format'
import { isPersonal } from '../../attributes/privacy'
import { meaningOf } from '../../roles/words'
import type { Findings, Source } from '../reader'
import { GROUP_NAME } from '../tables/header'
import { findList, fitsSignals, fromOneHot } from './choosing/labels'
import { RATE_WORD, shortNameOf, TIME_WORD, wordOf } from './choosing/names'
import { channelListOf, type Scope } from './choosing/scope'
import { askWhich } from './choosing/signals'
import { columnsIn, isList, joinColumns, namesOfColumns, oneEachIn, WrongShape } from './lists'
import type { SideArrays } from './side-arrays'
import type { Node } from './tree/node'
import { countOf, textIn } from './tree/values'

/** A file's samples, or those of one of its cells. */
export interface Part {
  scope: Scope
  count: number
  labels: Node[]
}

/** With `mayBeSingle`, one value stands for all of the samples. */
function columnsFor(node: Node, count: number, mayBeSingle: boolean): string[][] {
  const only = mayBeSingle && countOf(node) === 1 ? textIn(node) : undefined
  return only === undefined ? columnsIn(node, count, true) : [new Array<string>(count).fill(only)]
}

export function labelsOf(parts: readonly Part[], source: Source, findings: Findings): string[] | undefined {
  const [{ labels }] = parts
  if (labels.length === 0) return undefined
  const named = labels.flatMap((node, place) => {
    const ofParts = parts.map((part) => columnsFor(part.labels[place], part.count, !part.scope.isNumpy))
    const all = ofParts[0].map((_, column) => ofParts.flatMap((own) => own[column] ?? own[0].map(() => '')))
    // MATLAB counts from 1.
    const classes = source.literal ? undefined : fromOneHot(all, Number(node.isFortran && !parts[0].scope.isNumpy))
    const isOneHot = classes && (source.forModel?.classes.includes(classes[0]) ?? true)
    if (isOneHot) findings.notes.push(`Each sample has one 1 in ${quote(node.name)}, whose place is its class.`)
    const columns = isOneHot ? [classes] : all
    const names = namesOfColumns(labels.length > 1 ? shortNameOf(node) : 'target', columns)
    return columns.map((cells, column) => ({ name: names[column], cells }))
  })
  findings.labelNames = named.map(({ name }) => name)
  return joinColumns(named.map(({ cells }) => cells))
}

/** A header may hold a person's name, so only what looks like a code is taken from it. */
export function isCodeOf(meaning: 'subject' | 'session', node: Node): boolean {
  const name = shortNameOf(node)
  return meaningOf(name) === meaning && !isPersonal(name) && /^\p{L}{0,8}[-_]?\d{1,9}\p{L}?$/u.test(textIn(node) ?? '')
}

/** The array that the settings make the subjects. */
export function subjectsIn(scope: Scope, { group, literal, forModel, inManifest }: Source): Node | undefined {
  const isAsked = group !== undefined && !inManifest?.includes('group')
  const asked = isAsked ? findList(scope, String(group)) : undefined
  if (isAsked && !asked && !forModel) {
    const options = scope.others.filter((node) => isList(node) && fitsSignals(node, scope))
    throw askWhich(scope, `there is no array ${quote(String(group))} (data.group)`, 'data.group', options)
  }
  return asked ?? (literal ? scope.others.find((node) => GROUP_NAME.test(wordOf(node))) : undefined)
}

/** As `right.subject` is of `left.subject`. */
function counterpartOf(node: Node, { others, signals }: Scope): Node {
  const found = others.find((other) => shortNameOf(other) === shortNameOf(node))
  if (found) return found
  throw new WrongShape(`${node.place}: there is no such array for ${quote(signals.name)}.`)
}

/**
 * `isOneOfMany` says that a single value tells these samples from others. `used` are the names of the arrays that are
 * read otherwise.
 */
export function sideArraysOf(parts: readonly Part[], source: Source, isOneOfMany: boolean, used: string[]): SideArrays {
  const [{ scope, labels, count }] = parts
  const subjects = subjectsIn(scope, source)
  const taken = new Set([...used, ...labels.map(({ name }) => name), scope.signals.name, channelListOf(scope)?.name])
  function isWanted(node: Node): boolean {
    if (node.name === subjects?.name) return true
    if (taken.has(node.name) || [RATE_WORD, /^sampleinfo$/].some((word) => word.test(wordOf(node)))) return false
    if (TIME_WORD.test(wordOf(node)) && !(fitsSignals(node, scope) && countOf(node) === count)) return false
    if (scope.isNumpy && !isOneOfMany) return true
    if (node.kind === 'unreadable' || countOf(node) > 1) return true
    return isOneOfMany && (isCodeOf('subject', node) || isCodeOf('session', node))
  }
  const wanted = [...new Set([...(subjects ? [subjects] : []), ...scope.others])].filter(isWanted)
  const labelName = labels.map(shortNameOf).join(', ') || undefined

  const others: SideArrays['others'] = new Map()
  for (const node of wanted) {
    const short = shortNameOf(node)
    const readIn = (part: Part): string[] => {
      const own = part === parts[0] ? node : (findList(part.scope, node.name) ?? counterpartOf(node, part.scope))
      return countOf(own) === 1 && isOneOfMany ? columnsFor(own, part.count, true)[0] : oneEachIn(own, part.count)
    }
    others.set(others.has(short) || short === labelName ? node.name : short, () => parts.flatMap(readIn))
  }
  const near = new Set([scope.signals, ...scope.others, ...wanted, ...labels].map(({ name }) => name))
  return {
    signals: shortNameOf(scope.signals),
    labels: labelName,
    subjects: subjects && [...others.keys()][0],
    others,
    unread: scope.nodes.flatMap(({ name }) => (near.has(name) || near.has(`${name}1`) ? [] : name)),
  }
}
