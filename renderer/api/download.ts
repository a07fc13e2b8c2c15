import { DOWNLOAD_PATH, type Client, type Download } from '#shared/api/transport'
import { unwrap, type Outcome } from '#shared/errors'
import { unreachable } from './http'

/** Saves a call's CSV. It goes from the service to the disk, and the page never holds it. */
export async function saveCsvOf<Name extends Download>(
  call: Name,
  input: Parameters<Client[Name]>[0],
  fileName: string,
): Promise<void> {
  const href = `${DOWNLOAD_PATH}${call}?${new URLSearchParams({ input: JSON.stringify(input) }).toString()}`
  // A link cannot say why it failed, so the call is tried first, as far as its first piece.
  const trial = await fetch(href).catch((error: unknown) => Promise.reject(unreachable(error)))
  if (!trial.ok) unwrap((await trial.json()) as Outcome<never>)
  await trial.body?.cancel()
  Object.assign(document.createElement('a'), { download: fileName, href }).click()
}
