import { expect, test } from '@playwright/test'
import { range } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { folderWith } from '../support/data'
import { eeglabFields } from '../support/writers/eeglab'
import { mat73File } from '../support/writers/hdf5'
import { useDesktop } from './desktop'
import { errorsOf, expectStatus, goTo } from './flow'

const launch = useDesktop()

/** Ten synthetic epochs of 32 points. Version 7.3 needs a library that is loaded on demand. */
function epochsOf(subject) {
  const random = randomFor('epochs', subject)
  const rows = [range(320).map((at) => random.normal() + 3 * Math.sin(at * (at % 64 < 32 ? 0.3 : 0.9)))]
  const events = range(10).map((epoch) => ({ type: ['rest', 'move'][epoch % 2], latency: 32 * epoch + 1 }))
  return mat73File({ EEG: eeglabFields({ rows, rate: 32, epochs: 10, events }) })
}

test("a folder of EEGLAB's epochs trains with no setting but its path @slow", async () => {
  const files = {}
  for (const subject of ['S01', 'S02', 'S03']) files[`${subject}.set`] = await epochsOf(subject)
  const { page, answerDialogWith } = await launch()
  const errors = errorsOf(page)
  await goTo(page, 'New run')
  await answerDialogWith(folderWith(files))
  await page.getByRole('button', { name: 'Choose folder…' }).click()
  await expect(page.getByText(/^30 samples from 3 subjects, each .*32 points.* 2 classes/)).toBeVisible()
  await page.getByRole('button', { name: 'Start' }).click()
  await expectStatus(page, 'finished')
  expect(errors).toEqual([])
})
