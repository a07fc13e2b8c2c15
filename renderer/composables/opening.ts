// Whatever is opened from the menu, named on the command line or dropped on the window.
import { ref, shallowRef } from 'vue'
import type { Request } from '#shared/api/desktop'
import { messageOf } from '#shared/errors'
import { api, desktop } from '../api/connection'
import { router } from '../router'
import { chooseDataset, replaceDraft } from './draft'

/** A dialog that belongs to no view. */
export const dialog = shallowRef<{ name: 'import' | 'predict'; path?: string }>()
export const refusal = ref<string | null>(null)

function startWith(path: string): unknown {
  chooseDataset({ path })
  return router.push('/new')
}

export async function openPath(path: string, takeDataset: (path: string) => unknown = startWith): Promise<void> {
  try {
    const found = await api.identifyPath({ path })
    if (found.kind === 'dataset') takeDataset(path)
    else if (found.kind === 'experiment') {
      replaceDraft(found.draft)
      await router.push('/new')
    } else dialog.value = { name: found.kind === 'export' ? 'predict' : 'import', path }
  } catch (error) {
    refusal.value = messageOf(error)
  }
}

/** Gives undefined for dragged text, and, after saying why, for a file that has no path. */
export function droppedPath({ dataTransfer }: DragEvent): string | undefined {
  const file = dataTransfer?.files.item(0)
  if (!file) return undefined
  const path = desktop?.pathOf(file)
  if (path) return path
  refusal.value = desktop
    ? 'That is not a file or folder on this machine.'
    : 'A browser does not say where a dropped file is, and the file has to be on the server. Use Browse.'
  return undefined
}

export function obey(request: Request): void {
  if (request.kind === 'go') void router.push(request.to)
  else if (request.kind === 'history') router.go(request.by)
  else if (request.kind === 'dialog') dialog.value = { name: request.name }
  else void openPath(request.path)
}
