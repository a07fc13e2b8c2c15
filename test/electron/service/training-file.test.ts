import { join } from 'node:path'
import { expect, test } from 'vitest'
import { range } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { folderWith } from '../../support/data'
import { npy, npzFile } from '../../support/formats/arrays'
import { testService } from '../../support/service'

function samples(part) {
  const random = randomFor(part)
  const values = range(20 * 16).map(() => random.uniform())
  return npzFile({ x: npy(values, [20, 16]), y: npy(range(20).map((sample) => sample % 2)) })
}

test('a folder of train.npz and test.npz says what is left out, and is never its own test set', async () => {
  const { api } = testService()
  const path = folderWith({ 'train.npz': samples(1), 'test.npz': samples(2) })
  const codesWith = async (test) => (await api.planRun({ data: { path, test } })).warnings.map(({ code }) => code)
  expect(await codesWith(undefined)).toContain('only-training-file')
  expect(await codesWith(join(path, 'test.npz'))).not.toContain('only-training-file')
  await expect(codesWith(path)).rejects.toThrow('Give its test file as data.test')
})
