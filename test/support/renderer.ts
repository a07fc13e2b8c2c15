// A bridge to a service that says only what a test tells it to. Without one, the window's code would look for a server as it loads.
import { afterEach } from 'vitest'
import { outcomeOf } from '#shared/errors'

export const service = { answers: {}, calls: [], changed() {} }

Object.assign(window, {
  foldwise: {
    onChange: (listener) => (service.changed = () => listener([])),
    onProgress() {},
    onRequest() {},
    cancel() {},
    call: (name, input) =>
      outcomeOf(async () => {
        if (!(name in service.answers)) throw new Error(`The test has no service to answer ${name}.`)
        service.calls.push({ name, input })
        return JSON.stringify((await service.answers[name](input)) ?? null)
      }),
  },
})

afterEach(() => {
  Object.assign(service, { answers: {}, calls: [] })
  localStorage.clear()
})
