// A component of the window by itself, at an address, with the service's answers given by the test.
import { enableAutoUnmount, flushPromises, mount } from '@vue/test-utils'
import { afterEach } from 'vitest'
import { router } from '../../renderer/router'
import { service } from './renderer'

enableAutoUnmount(afterEach)
router.addRoute({ path: '/:anywhere(.*)*', component: { render: () => null } })

/** Until the service has answered, the page is drawn and the address is written. */
export async function settle() {
  await flushPromises()
  await new Promise((resolve) => setTimeout(resolve))
  await flushPromises()
}

export const address = () => router.currentRoute.value.fullPath

/** To mount it again at `address()` is a reload. */
export async function show(component, { at = '/', props = {}, answers = {} } = {}) {
  Object.assign(service.answers, answers)
  await router.push(at)
  const shown = mount(component, { props, attachTo: document.body, global: { plugins: [router] } })
  await settle()
  return shown
}

export const buttonOf = (shown, text) => shown.findAll('button').find((button) => button.text().startsWith(text))
