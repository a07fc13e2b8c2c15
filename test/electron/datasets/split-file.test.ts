import fc from 'fast-check'
import { expect, test } from 'vitest'
import { readSplitFile, splitFileLines } from '#electron/datasets/split-file'
import { fileWith } from '../../support/data'

const read = (text) => readSplitFile(fileWith('splits.csv', text), 4)

test('what is written reads back', () => {
  const roles = fc.array(fc.nat(3), { minLength: 3, maxLength: 3 }).map((rest) => Uint8Array.of(1, ...rest))
  fc.assert(
    fc.property(fc.array(roles, { minLength: 1 }), (all) => {
      const folds = [0, 1].flatMap((repeat) => all.map((own, fold) => ({ repeat, fold, roles: own })))
      expect(read([...splitFileLines(folds)].join(''))).toEqual(folds)
    }),
  )
})

test('a typed file may count folds from 1, leave out repeat, and order its columns freely', () => {
  expect(read('Role;Fold;Sample\nTrain;1;0\nval;1;1\nTEST;1;3')).toEqual([
    { repeat: 0, fold: 0, roles: Uint8Array.of(1, 2, 0, 3) },
  ])
})

test.each([
  ['4,0,0,train', 'line 2: there is no sample 4'],
  ['0,0,0,train\n0,0,0,test', 'line 3: sample 0 already has the role train'],
  ['0,0,x,train', 'line 2: the fold is "x"'],
  ['0,0,0,learn', 'the role is "learn"'],
  ['0,0,0,train\n0,0,1,train\n0,1,0,train', 'repeat 1 has 1 folds, but repeat 0 has 2'],
  ['', 'no rows'],
])('%j is refused', (rows, message) => {
  expect(() => read(`sample,repeat,fold,role\n${rows}`)).toThrow(message)
})
