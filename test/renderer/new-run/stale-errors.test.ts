// An error goes once its cause may have been mended.
import { expect, test } from 'vitest'
import { h, ref } from 'vue'
import { Fault, InputError } from '#shared/errors'
import { useAction } from '../../../renderer/composables/useAction'
import { useQuery } from '../../../renderer/composables/useQuery'
import { settle, show } from '../../support/mount'
import { service } from '../../support/renderer'

async function using(composable, draw = () => h('input')) {
  let made
  const shown = await show({
    setup() {
      made = composable()
      return draw
    },
  })
  return { shown, ...made }
}

test("a query that keeps its value does not keep the last input's error", async () => {
  const input = ref('bad')
  const ask = (asked) => (asked === 'bad' ? Promise.reject(new InputError('No.')) : new Promise(() => {}))
  const { error, isPending } = await using(() => useQuery(() => input.value, ask, { keepPrevious: true }))
  expect(error.value).toBe('No.')
  input.value = 'good'
  await settle()
  expect(isPending.value).toBe(true)
  expect(error.value).toBeNull()
})

test.each([
  ['the window gets the focus', new InputError('No such file.'), () => dispatchEvent(new Event('focus'))],
  ['the server is back', new Fault('Gone.', { code: 'unreachable' }), () => service.changed()],
])('a query that failed asks again when %s', async (_, fault, happen) => {
  let asked = 0
  const ask = () => (++asked === 1 ? Promise.reject(fault) : Promise.resolve('found'))
  const { error, value } = await using(() => useQuery(() => ({}), ask))
  expect(error.value).toBe(fault.message)
  happen()
  await settle()
  expect(error.value).toBeNull()
  expect(value.value).toBe('found')
  happen()
  await settle()
  expect(asked).toBe(2)
})

// A browser draws between listeners, and a field that is drawn before it has taken an edit loses it.
test.each([
  ['input', {}, 'onInput'],
  ['input', { type: 'checkbox' }, 'onChange'],
  ['select', {}, 'onChange'],
])(
  "a button's error goes when a field (%s %j) is edited, and not before that has the edit",
  async (tag, props, taking) => {
    let errorAtEdit
    const take = () => (errorAtEdit = error.value)
    const { shown, error, perform } = await using(useAction, () => h(tag, { ...props, [taking]: take }))
    await perform(() => Promise.reject(new InputError('No.')))
    await shown.trigger('input')
    await shown.trigger('change')
    expect(errorAtEdit).toBe('No.')
    expect(error.value).toBeNull()
  },
)
