import { existsSync } from 'node:fs'
import { join, posix } from 'node:path'
import { expect, test } from 'vitest'
import { ROOT } from '../support/setting'
import { anchorsOf, filesIn, PAGES, read, tokensOf } from './markdown'

const INDEX = 'docs/README.md'

/** With any anchor, and from the project's root. */
const targetsOf = (page, ...types) =>
  tokensOf(page, ...types)
    .map(({ href }) => decodeURI(href))
    .filter((href) => !/^(https?|mailto):/.test(href))
    .map((href) => (href.startsWith('#') ? page + href : posix.join(posix.dirname(page), href)))

function resolves(target) {
  const [path, anchor] = target.split('#')
  if (path.startsWith('..') || !existsSync(join(ROOT, path))) return false
  return anchor === undefined || (PAGES.includes(path) && anchorsOf(path).includes(anchor))
}

test('every link, picture and anchor leads somewhere', () => {
  const links = PAGES.flatMap((page) => targetsOf(page, 'link', 'image').map((target) => ({ page, target })))
  expect(links.length).toBeGreaterThan(PAGES.length)
  expect(links.filter(({ target }) => !resolves(target)).map(({ page, target }) => `${page}: ${target}`)).toEqual([])
})

test('a missing file or heading is noticed', () => {
  expect(resolves('docs/reference/settings.md#trainlr')).toBe(true)
  expect(resolves('docs/reference/settings.md#trainrl')).toBe(false)
  expect(resolves(posix.join('docs', 'absent.md'))).toBe(false)
})

test('the index lists every page of the manual', () => {
  const listed = [INDEX, ...targetsOf(INDEX, 'link')]
  expect(PAGES.filter((page) => page.startsWith('docs/') && !listed.includes(page))).toEqual([])
})

test('every picture is shown on some page, with words for those who cannot see it', () => {
  const shown = PAGES.flatMap((page) => targetsOf(page, 'image'))
  expect(filesIn('docs', /\.(png|jpg|svg|webp)$/).filter((picture) => !shown.includes(picture))).toEqual([])
  expect(PAGES.filter((page) => tokensOf(page, 'image').some(({ text }) => text.trim() === ''))).toEqual([])
})

test('every page that the code names, in a comment, a message or a link to the manual, exists', () => {
  const sources = ['build', 'electron', 'examples', 'renderer', 'shared', 'test', 'types'].flatMap((folder) =>
    filesIn(folder, /\.(ts|vue|[cm]js|py|yaml|cc|h)$/),
  )
  const named = sources.flatMap((file) => {
    // A test may make up a page, so only its comments count.
    const text = /\.(test|spec)\.ts$/.test(file) ? (read(file).match(/^\s*\/[/*].*/gm) ?? []).join('\n') : read(file)
    const paths = text.match(/(?<![\w/])docs\/[\w/-]+\.md(#[\w-]+)?/g) ?? []
    const routes = [...text.matchAll(/['"]\/manual\/([\w/-]+)(#[\w-]+)?['"]/g)]
    const targets = [...paths, ...routes.map(([, page, anchor = '']) => `docs/${page}.md${anchor}`)]
    return targets.map((target) => ({ file, target }))
  })
  expect(named.length).toBeGreaterThan(10)
  expect(named.filter(({ target }) => !resolves(target)).map(({ file, target }) => `${file}: ${target}`)).toEqual([])
})
