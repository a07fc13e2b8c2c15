// A worker's end of its channel to the service, the same in a utility process and a child process.
import { sendProgressTo } from './progress'

export interface Port<In, Out> {
  send(message: Out): void
  onMessage(listener: (message: In) => void): void
}

interface UtilityPort {
  postMessage(message: unknown): void
  on(event: 'message', listener: (event: { data: unknown }) => void): void
}

function openPort<In>(): Port<In, unknown> {
  const { parentPort } = process as { parentPort?: UtilityPort }
  // A terminal's Ctrl-C and hang-up reach utility processes too. They are for the service, which stops its workers in order.
  for (const signal of ['SIGINT', 'SIGHUP']) process.on(signal, () => undefined)
  if (parentPort) {
    // Electron passes on a status and a signal's number alike, so a status takes the form that the system gives it.
    const exit = process.exit.bind(process)
    if (process.platform !== 'win32') process.exit = (status) => exit(256 * Number(status ?? 0))
    // From Electron 37 on, this alone would leave a utility process waiting for ever.
    process.on('unhandledRejection', (error) => {
      console.error(error)
      process.exit(1)
    })
    return {
      send: (message) => parentPort.postMessage(message),
      onMessage: (listener) => parentPort.on('message', ({ data }) => listener(data as In)),
    }
  }
  const leave = (): never => process.exit(1)
  process.on('disconnect', leave)
  return {
    send: (message) => void process.send?.(message, (error: Error | null) => error && leave()),
    onMessage: (listener) => void process.on('message', (message) => listener(message as In)),
  }
}

/** The service ends the worker once it has the last message, so none is lost to an early exit. */
export function connectToParent<In, Out>(): Port<In, Out> {
  const port = openPort<In>()
  sendProgressTo((message) => port.send(message))
  return port
}
