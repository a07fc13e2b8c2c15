import { expect, test } from 'vitest'
import { readText } from '#electron/files/text'
import { fileWith } from '../../support/data'

const TEXT = 'label;µV\nmüde;€ 5\n'
const utf16 = (text) => Buffer.from(text, 'utf16le')
const windows1252 = (text) => Buffer.from(text.replace('€', '\x80'), 'latin1')
const read = (bytes) => readText(fileWith('a.csv', bytes), Infinity, 'a table')

test.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['UTF-8 with a mark', Buffer.from(`\uFEFF${TEXT}`)],
  ['UTF-16 with a mark', utf16(`\uFEFF${TEXT}`)],
  ['UTF-16 without one', utf16(TEXT)],
  ['big-endian UTF-16 with a mark', utf16(`\uFEFF${TEXT}`).swap16()],
  ['big-endian UTF-16 without one', utf16(TEXT).swap16()],
  ['Windows-1252', windows1252(TEXT)],
  ['a file that was joined from two encodings', Buffer.concat([Buffer.from('label;µV\n'), windows1252('müde;€ 5\n')])],
])('%s is read', (_, bytes) => {
  expect(read(bytes)).toBe(TEXT)
})

test('a character of UTF-16 may lie across two chunks', () => {
  const text = `${'a'.repeat(2 ** 19 - 2)}😀\n`
  expect(read(utf16(`\uFEFF${text}`)).slice(-4)).toBe('a😀\n')
})

test('an empty file is empty, and one with zeros is no text', () => {
  expect(read('')).toBe('')
  expect(() => read(Buffer.alloc(8))).toThrow('not a text file')
})
