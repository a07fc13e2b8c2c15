import { expect, test } from '@playwright/test'
import { range } from '#shared/arrays'
import { violationsOn } from '../support/axe'
import { folderWith } from '../support/data'
import { balls, nifti } from '../support/volumes'
import { series } from '../support/writers/dicom'
import { useDesktop } from './desktop'
import { errorsOf, goTo, unfold } from './flow'

const launch = useDesktop()

function filesOf(patient) {
  const { image, mask, size } = balls(patient)
  const scan = (description, number) =>
    series(`case${patient}/${description}`, Int16Array.from(image), size, {
      id: `H${patient}`,
      study: `1.${patient}`,
      series: `1.${patient}.${number}`,
      number,
      description,
    })
  return {
    ...scan('native', 2),
    ...scan('venous', 3),
    [`labels/case${patient}.nii`]: nifti(mask, size, { spacing: [2, -1, -1] }),
  }
}

test('one of several DICOM series is chosen, and the patients are the groups', { tag: '@slow' }, async () => {
  const { page, answerDialogWith } = await launch()
  const errors = errorsOf(page)
  await goTo(page, 'New run')
  await answerDialogWith(folderWith(Object.assign({}, ...range(3).map(filesOf))))
  await page.getByRole('button', { name: 'Choose folder…' }).click()
  const venous = page.getByRole('button', { name: 'CT venous series 3, 12 x 16 x 14' })
  await expect(venous).toBeVisible()
  expect(await violationsOn(page)).toEqual([])
  await venous.click()
  await unfold(page, 'How it was read')
  await expect(page.getByText("DICOM's patients are the subjects, under pseudonyms.")).toBeVisible()
  await expect(page.getByRole('button', { name: 'Start' })).toBeEnabled()
  expect(errors).toEqual([])
})
