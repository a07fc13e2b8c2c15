// Three pages of docs/reference/ are written from the code, below one of their headings.
// To write them again: npm test -- quick generated -u
import { join } from 'node:path'
import { format } from 'prettier'
import { expect, test } from 'vitest'
import { makeProgram } from '#electron/cli/program'
import { contract } from '#shared/api/contract'
import { ROOT } from '../support/setting'
import { PURPOSES } from './generated/call-purposes'
import { callsReference } from './generated/calls'
import { commandsReference } from './generated/commands'
import { settingsReference } from './generated/settings'
import { read } from './markdown'

test.each([
  ['docs/reference/settings.md', '## Sections', settingsReference],
  ['docs/reference/cli.md', '## All commands', commandsReference],
  ['docs/reference/http.md', '## Calls', callsReference],
])('%s matches the code', async (page, heading, paragraphs) => {
  const [written] = read(page).split(`\n${heading}\n`)
  const text = await format([written, heading, ...paragraphs()].join('\n\n'), { parser: 'markdown' })
  await expect(text).toMatchFileSnapshot(join(ROOT, page))
})

test('every call has its purpose in call-purposes.ts', () => {
  expect(Object.values(PURPOSES).flatMap(Object.keys).sort()).toEqual(Object.keys(contract).sort())
})

test('the help says what every command and flag does, and not only its default', () => {
  const terms = makeProgram().commands.flatMap((command) => [
    [command.name(), command.description()],
    ...command.options.map(({ long, description }) => [`${command.name()} ${long}`, description]),
  ])
  const isCryptic = ([, help]) =>
    help
      .replace(/\(?default:.*/, '')
      .trim()
      .split(' ').length < 4
  expect(terms.filter(isCryptic).map((term) => term.join(': '))).toEqual([])
})

test('the page on output says what every command gives', () => {
  const page = read('docs/reference/output.md')
  const names = makeProgram().commands.map((command) => command.name())
  expect(names.filter((name) => !page.includes(`\`${name}\``))).toEqual([])
})
