// Lets the readers, which are synchronous, use a library that can only be loaded asynchronously, and only if a file needs it.

/** No failure: `withLibraries` loads the library and starts the work again. A reader that catches errors must pass it on. */
export class NotLoaded extends Error {
  constructor(readonly load: () => Promise<void>) {
    super('A library has yet to be loaded.')
  }
}

/** Gives a function that returns the library, or throws `NotLoaded`. */
export function onDemand<Library>(load: () => Promise<Library>): () => Library {
  let loaded: { library: Library } | undefined
  return () => {
    if (loaded) return loaded.library
    throw new NotLoaded(async () => {
      loaded = { library: await load() }
    })
  }
}

/** `work` may be started more than once. */
export async function withLibraries<Value>(work: () => Value | Promise<Value>): Promise<Value> {
  for (;;) {
    try {
      return await work()
    } catch (error) {
      if (!(error instanceof NotLoaded)) throw error
      await error.load()
    }
  }
}
