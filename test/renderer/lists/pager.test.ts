import { expect, test } from 'vitest'
import ListPager from '../../../renderer/components/base/ListPager.vue'
import { buttonOf, show } from '../../support/mount'

const pagerAt = (modelValue, total) => show(ListPager, { props: { modelValue, total, size: 50, label: 'Pages' } })

test.each([
  [1, 50, 0, ''],
  [3, 0, 0, ''],
  [9, 101, 2, '101 to 101 of 101'],
])('page %i of a list of %i gives way to page %i', async (page, total, last, text) => {
  const pager = await pagerAt(page, total)
  expect(pager.emitted('update:modelValue')).toEqual([[last]])
  expect(pager.find('p').exists() ? pager.get('p').text() : '').toBe(text)
})

test('there is no page after the last', async () => {
  const pager = await pagerAt(1, 100)
  await buttonOf(pager, 'Next').trigger('click')
  await buttonOf(pager, 'Previous').trigger('click')
  expect(pager.emitted('update:modelValue')).toEqual([[0]])
})
