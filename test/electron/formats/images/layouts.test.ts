import { join } from 'node:path'
import { expect, test } from 'vitest'
import { convert } from '../../../support/convert'
import { folderWith } from '../../../support/data'
import { plainPng } from '../../../support/writers/pictures'

/** Each picture is one pixel, whose value is its place in the list. */
const folderOf = (names: string[], others = {}): string =>
  folderWith({ ...Object.fromEntries(names.map((name, place) => [name, plainPng(1, 1, [place])])), ...others })

const SPLIT = ['train/a/1.png', 'train/b/2.png', 'test/a/3.png', 'test/b/4.png']

test('train and test are pooled with a note, and train alone offers test', () => {
  const folder = folderOf(SPLIT)
  expect(convert(folder).notes.join()).toContain('The folders test and train are pooled')
  expect(convert(join(folder, 'train'))).toMatchObject({ samples: 2, testSibling: join(folder, 'test') })
})

test('a test folder without classes is no class', () => {
  const found = convert(folderOf([...SPLIT.slice(0, 2), 'test/3.png']))
  expect(found.labelOf).toEqual(['a', 'b'])
  expect(found.warnings).toContainEqual({ code: 'unread-files', message: 'Not read: test/3.png.' })
  expect(() => convert(folderOf(['train/1.png', 'test/2.png']))).toThrow('labels')
})

test.each([
  ['ids without a folder or an extension', 'labels.csv', 'id,label\n7,x\n8,y'],
  ['names without a folder', 'metadata.csv', 'filename,label\n7.png,x\n8.png,y'],
  ['a column named image', 'manifest.csv', 'image,label\n7.png,x\n8.png,y'],
  ['paths in a column named image_path', 'list.csv', 'image_path,label\nimages/7.png,x\nimages/8.png,y'],
])('a table may have %s', (_, name, table) => {
  const folder = folderOf(['images/8.png', 'images/7.png'], { [name]: table })
  expect(convert(folder)).toMatchObject({ labelOf: ['x', 'y'], values: [1, 0] })
})
