import { expect, test } from 'vitest'
import { chapters, search } from '../../renderer/components/manual/outline'
import { addressOf, fileAt, FILES, INDEX, targetOf } from '../../renderer/components/manual/pages'
import ManualView from '../../renderer/views/ManualView.vue'
import { address, settle, show } from '../support/mount'

test('the contents lead to every page', () => {
  const listed = chapters().flatMap(({ pages }) => pages.map(({ path }) => fileAt(path)))
  expect(listed).toEqual(expect.arrayContaining(FILES.filter((file) => file.startsWith('docs/') && file !== INDEX)))
})

test.each([
  ['../methods/scores.md#intervals', { path: '/manual/methods/scores', hash: '#intervals' }],
  ['#steps', { path: '/manual/how-to/compare', hash: '#steps' }],
  ['../../examples/sweep.yaml', { path: '/manual/project/examples/sweep.yaml', hash: '' }],
  ['https://example.org/README.md', undefined],
])('a link to %s leads to %j', (href, target) => {
  expect(targetOf(href, 'docs/how-to/compare.md')).toEqual(target)
})

// Drawing every page takes several seconds.
const THOROUGH = { tags: ['thorough'], timeout: 60_000 }

test('every link and picture of every page leads somewhere in the app', THOROUGH, async () => {
  const places = new Set()
  const links = new Set()
  for (const file of FILES) {
    const view = await show(ManualView, { at: addressOf(file) })
    const page = view.get('article').element
    places.add(`#${addressOf(file)}`)
    for (const { id } of page.querySelectorAll('[id]')) places.add(`#${addressOf(file)}#${id}`)
    for (const link of page.querySelectorAll('a')) links.add(decodeURI(link.getAttribute('href')))
    expect(page.querySelectorAll('h1'), file).toHaveLength(1)
    expect(page.querySelectorAll('img:not([src])'), file).toHaveLength(0)
    view.unmount()
  }
  expect(links.size).toBeGreaterThan(100)
  expect([...links].filter((link) => !places.has(link))).toEqual([])
})

test('a search finds the sections with all its words, and first those that are about them', () => {
  expect(search('  SLURM ')[0].to.path).toBe('/manual/how-to/slurm')
  expect(search('slurm zebra')).toEqual([])
})

test('a search is kept in the address, and what was typed stays text', async () => {
  const view = await show(ManualView, { at: '/manual' })
  await view.get('input').setValue('<b>(')
  await settle()
  expect(address()).toBe('/manual?search=%3Cb%3E(')
  expect(view.text()).toContain('No section has all of these words.')
})

test('a page that is not there says so', async () => {
  expect((await show(ManualView, { at: '/manual/nothing' })).get('h1').text()).toBe('The manual has no such page')
})
