// The project's Markdown files, as `marked` reads them. Paths are from the project's root.
import { readdirSync, readFileSync } from 'node:fs'
import { join, sep } from 'node:path'
import { marked } from 'marked'
import { anchorMaker } from '#shared/manual/anchors'
import { ROOT } from '../support/setting'

export const read = (path) => readFileSync(join(ROOT, path), 'utf8')

export const filesIn = (folder, pattern) =>
  readdirSync(join(ROOT, folder), { recursive: true })
    .filter((name) => pattern.test(name))
    .map((name) => `${folder}/${name.replaceAll(sep, '/')}`)
    .sort()

export const PAGES = [...readdirSync(ROOT).filter((name) => name.endsWith('.md')), ...filesIn('docs', /\.md$/)]
export const EXAMPLES = filesIn('examples', /\.yaml$/)

const lexed = new Map()

/** In the order of the page, at any depth. */
export function tokensOf(page, ...types) {
  if (!lexed.has(page)) {
    const tokens = []
    marked.walkTokens(marked.lexer(read(page)), (token) => void tokens.push(token))
    lexed.set(page, tokens)
  }
  return lexed.get(page).filter(({ type }) => types.includes(type))
}

const plainText = ({ tokens, text }) => (tokens ? tokens.map(plainText).join('') : text)

export const anchorsOf = (page) => tokensOf(page, 'heading').map(plainText).map(anchorMaker())
