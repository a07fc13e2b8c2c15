import { expect, test } from 'vitest'
import { InputError } from '#shared/errors'
import ImportDialog from '../../../renderer/components/exchange/ImportDialog.vue'
import ReportDialog from '../../../renderer/components/exchange/ReportDialog.vue'
import WriteDialog from '../../../renderer/components/exchange/WriteDialog.vue'
import ChecksTable from '../../../renderer/components/system/ChecksTable.vue'
import ReadinessCard from '../../../renderer/components/system/ReadinessCard.vue'
import { settle, show } from '../../support/mount'

async function refuse() {
  throw new InputError('That will not do.')
}

test.each([
  ['Import', ImportDialog, { path: '/logs' }, 'input', '/other'],
  ['Report', ReportDialog, { ids: ['a'] }, 'select', 'figures'],
  ['Write', WriteDialog, { title: 'Save', name: 'a.csv', write: refuse }, 'input', '/other'],
])("the %s dialog's error goes once a field is changed", async (_, dialog, props, selector, value) => {
  const answers = { importRuns: refuse, writeReport: refuse, listRuns: () => ({ runs: [] }) }
  const view = await show(dialog, { props, answers })
  await view.find('button.primary').trigger('click')
  await settle()
  expect(view.text()).toContain('That will not do.')
  await view.find(selector).setValue(value)
  expect(view.text()).not.toContain('That will not do.')
})

test('System leads with whether anything needs mending', async () => {
  const props = { tensorflow: { version: '2' }, gpu: { cards: [], inUse: false }, cpu: { hasKernels: true } }
  const view = await show(ReadinessCard, { props })
  expect(view.find('h2').text()).toBe('This machine is ready to train')
  await view.setProps({ gpu: { cards: [{}], inUse: false } })
  expect(view.text()).toMatch(/could be faster.*NVIDIA card/)
})

test("a failed check's reason takes the place of its numbers", async () => {
  const props = { label: 'Checks', columns: ['a', 'b', 'c', 'd', 'e'], rows: [['fcn', 'CPU', 'fails']] }
  const cells = (await show(ChecksTable, { props })).findAll('td')
  expect(cells.map((cell) => cell.attributes('colspan'))).toEqual(['1', '1', '3'])
})
