// The manual's table of contents, and its search.
import type { MarkedToken, Token } from 'marked'
import { anchorMaker } from '#shared/manual/anchors'
import { addressOf, FILES, INDEX, targetOf, tokensOf } from './pages'

export interface Chapter {
  title: string
  pages: { title: string; path: string }[]
}

export interface Section {
  page: string
  heading: string
  to: { path: string; hash: string }
  text: string
}

function partsOf(token: MarkedToken): Token[] {
  if (token.type === 'list') return token.items
  if (token.type === 'table') return [token.header, ...token.rows].flat().map(asParagraph)
  return 'tokens' in token ? (token.tokens ?? []) : []
}

const asParagraph = ({ text, tokens }: { text: string; tokens: Token[] }): Token => ({
  type: 'paragraph',
  raw: text,
  text,
  tokens,
})

export function plainText(given: Token): string {
  const token = given as MarkedToken
  const parts = partsOf(token)
  if (parts.length === 0) return 'text' in token ? token.text : ''
  return parts.map(plainText).join(token.type === 'list' || token.type === 'table' ? ' · ' : '')
}

function linksIn(given: Token): Chapter['pages'] {
  const token = given as MarkedToken
  if (token.type !== 'link') return partsOf(token).flatMap(linksIn)
  const target = targetOf(token.href, INDEX)
  return target ? [{ title: plainText(token), path: target.path }] : []
}

/** From the index: its headings, and the first link of each item in the lists under them. */
export function chapters(): Chapter[] {
  const found: Chapter[] = []
  for (const token of tokensOf(INDEX)) {
    if (token.type === 'heading' && token.depth === 2) found.push({ title: plainText(token), pages: [] })
    if (token.type === 'list') found.at(-1)?.pages.push(...token.items.flatMap((item) => linksIn(item).slice(0, 1)))
  }
  return found.filter(({ pages }) => pages.length > 0)
}

function sectionsOf(file: string): Section[] {
  const anchorOf = anchorMaker()
  const sections: Section[] = []
  for (const token of tokensOf(file)) {
    const text = plainText(token)
    const current = sections.at(-1)
    if (token.type === 'heading') {
      const to = { path: addressOf(file), hash: `#${anchorOf(text)}` }
      sections.push({ page: sections.at(0)?.heading ?? text, heading: text, to, text: '' })
    } else if (current) current.text += ` ${text}`
  }
  return sections
}

const EXCERPT = { before: 60, length: 220 }
let everySection: Section[] | undefined

function excerptOf(text: string, word: string): string {
  const wanted = Math.max(0, text.toLowerCase().indexOf(word) - EXCERPT.before)
  const start = text.lastIndexOf(' ', wanted) + 1
  const end = text.indexOf(' ', start + EXCERPT.length)
  return `${start > 1 ? '… ' : ''}${end < 0 ? text.slice(start) : `${text.slice(start, end)} …`}`
}

/** The sections that have every word, each with an excerpt. Those with the words in their titles come first. */
export function search(typed: string): Section[] {
  const words = typed.toLowerCase().split(/\s+/).filter(Boolean)
  if (words.length === 0) return []
  everySection ??= FILES.filter((file) => file.startsWith('docs/') && file !== INDEX).flatMap(sectionsOf)
  const countIn = (text: string): number => words.filter((word) => text.toLowerCase().includes(word)).length
  const rankOf = ({ page, heading }: Section): number => 2 * countIn(heading) + countIn(page)
  return everySection
    .filter(({ page, heading, text }) => countIn(`${page} ${heading} ${text}`) === words.length)
    .sort((one, other) => rankOf(other) - rankOf(one))
    .map((section) => ({ ...section, text: excerptOf(section.text, words[0]) }))
}
