// The window's one way to the lab: IPC in the desktop app, HTTP in a browser.
import { ref } from 'vue'
import type { DesktopBridge } from '#shared/api/desktop'
import { clientFor, HEARTBEAT_MS, type Transport } from '#shared/api/transport'
import { Fault, type Outcome } from '#shared/errors'

export const desktop = (window as { foldwise?: DesktopBridge<File> }).foldwise

/** Rises whenever the workspace may have changed. */
export const revision = ref(0)
/** While the connection to the server is lost: when it was last heard. */
export const lostAt = ref<number | null>(null)

const RECONNECT_MS = 1500
const SILENCE_MS = 3 * HEARTBEAT_MS

const overHttp: Transport = async (name, input) => {
  try {
    const response = await fetch(`/api/${name}`, {
      method: 'POST',
      headers: { 'Content-Type': 'application/json' },
      body: JSON.stringify(input),
    })
    return (await response.json()) as Outcome<unknown>
  } catch (error) {
    throw new Fault('The server does not answer. Check that "serve" and any SSH tunnel are still running.', {
      code: 'unreachable',
      cause: error,
    })
  }
}

/** Only a visible tab listens, because a browser allows a server few connections at once. */
function listenOverHttp(): void {
  let changes: EventSource | undefined
  let timer: number | undefined
  let heardAt = Date.now()
  const after = (milliseconds: number, work: () => void): void => {
    clearTimeout(timer)
    timer = setTimeout(work, milliseconds)
  }
  const lose = (): void => {
    lostAt.value ??= heardAt
    changes?.close()
    after(RECONNECT_MS, connect)
  }
  const hear = (isNews: boolean): void => {
    lostAt.value = null
    heardAt = Date.now()
    if (isNews) revision.value++
    after(SILENCE_MS, lose)
  }
  const connect = (): void => {
    changes?.close()
    clearTimeout(timer)
    if (document.hidden) return
    changes = new EventSource('/api/changes')
    changes.onopen = () => hear(true)
    changes.onmessage = ({ data }) => hear(data === 'changed')
    changes.onerror = lose
    after(SILENCE_MS, lose)
  }
  document.addEventListener('visibilitychange', connect)
  connect()
}

if (desktop) desktop.onChange(() => revision.value++)
else listenOverHttp()

// Through JSON either way, since IPC cannot copy Vue's proxies and both hosts should see the same input.
export const api = clientFor(
  desktop ? (name, input) => desktop.call(name, JSON.parse(JSON.stringify(input))) : overHttp,
)
