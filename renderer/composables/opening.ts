// Whatever is opened from the menu, named on the command line or dropped on the window.
import { ref, shallowRef } from 'vue'
import type { Request } from '#shared/api/desktop'
import { messageOf } from '#shared/errors'
import { api, desktop } from '../api/connection'
import { router } from '../router'
import { chooseDataset, replaceDraft } from './draft'
import { lastAddressOf } from './places'

/** A dialog that belongs to no view. */
export const dialog = shallowRef<{ name: 'import' | 'predict'; path?: string }>()
export const refusal = ref<string | null>(null)
/** To take the first of them would train on a part of the data without a word. */
export const severalDropped = shallowRef<{ count: number; folder: string }>()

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

/** The deepest folder that holds them all. */
export function folderAround(paths: readonly string[]): string {
  // Each part keeps the separator after it, whichever the system uses.
  const [first, ...others] = paths.map((path) => path.split(/(?<=[\\/])/).slice(0, -1))
  const shared = first.findIndex((part, depth) => others.some((other) => other[depth] !== part))
  return first.slice(0, shared < 0 ? undefined : shared).join('')
}

/** Gives undefined for dragged text, and, after saying why, for several files and for one that has no path. */
export function droppedPath({ dataTransfer }: DragEvent): string | undefined {
  const paths = Array.from(dataTransfer?.files ?? [], (file) => desktop?.pathOf(file) ?? '')
  if (paths.includes('')) {
    refusal.value = desktop
      ? 'That is not a file or folder on this machine.'
      : 'A browser does not say where a dropped file is, and the file has to be on the server. Use Browse.'
    return undefined
  }
  if (paths.length <= 1) return paths.at(0)
  severalDropped.value = { count: paths.length, folder: folderAround(paths) }
  return undefined
}

export function obey(request: Request): void {
  if (request.kind === 'go') void router.push(lastAddressOf(request.to))
  else if (request.kind === 'history') router.go(request.by)
  else if (request.kind === 'dialog') dialog.value = { name: request.name }
  else void openPath(request.path)
}
