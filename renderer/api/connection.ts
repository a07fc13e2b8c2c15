// The window's one way to the service: IPC in the desktop app, HTTP in a browser.
import { ref } from 'vue'
import type { DesktopBridge } from '#shared/api/desktop'
import { clientFor, HEARTBEAT_MS } from '#shared/api/transport'
import { overHttp } from './http'
import { overIpc } from './ipc'

export const desktop = (window as { foldwise?: DesktopBridge<File> }).foldwise

/** Rises whenever the workspace may have changed. */
export const revision = ref(0)
/** While the connection to the server is lost: when it was last heard. */
export const lostAt = ref<number | null>(null)

/** What the service's own chores fail with at present. */
export const troubles = ref<string[]>([])

const RECONNECT_MS = 1500
const SILENCE_MS = 3 * HEARTBEAT_MS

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
    changes.onopen = () => {
      troubles.value = []
      hear(true)
    }
    changes.addEventListener('troubles', ({ data }) => (troubles.value = JSON.parse(data as string) as string[]))
    changes.onmessage = ({ data }) => hear(data === 'changed')
    changes.onerror = lose
    after(SILENCE_MS, lose)
  }
  document.addEventListener('visibilitychange', connect)
  connect()
}

desktop?.onChange((now) => {
  revision.value++
  if (now.join() !== troubles.value.join()) troubles.value = now
})
if (!desktop) listenOverHttp()

export const api = clientFor(desktop ? overIpc(desktop) : overHttp)
