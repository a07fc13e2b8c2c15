<script setup lang="ts">
import { computed } from 'vue'
import { useRouter } from 'vue-router'
import type { CallOptions } from '#shared/api/transport'
import { isNetwork } from '#shared/experiment/network'
import { plural } from '#shared/format'
import { isActive, isUnscored, type AnyRun, type Moved } from '#shared/runs/run'
import { reportOf } from '#shared/tasks/reports'
import { api } from '../../api/connection'
import { saveCsvOf } from '../../api/download'
import { useAddressChoice } from '../../composables/address'
import { useFindingData } from '../../composables/finding-data'
import type { Action } from '../../composables/useAction'
import type { MenuItem } from '../base/menu'
import MenuButton from '../base/MenuButton.vue'
import FindDataDialog from '../data/FindDataDialog.vue'
import ImportDialog from '../exchange/ImportDialog.vue'
import ReportDialog from '../exchange/ReportDialog.vue'
import WriteDialog from '../exchange/WriteDialog.vue'
import { clone } from './going-on'

const { run, perform, isBusy } = defineProps<{ run: AnyRun; perform: Action['perform']; isBusy: boolean }>()
const router = useRouter()
const dialog = useAddressChoice('dialog', () => ['report', 'import', 'events', 'pack'] as const)

const save = (what: string, call: 'readPredictions' | 'readSplits'): Promise<void> =>
  perform(() => saveCsvOf(call, { id: run.id }, `${run.id}-${what}.csv`))
const { cause, attempt } = useFindingData()
const startRerun = async (moved: Moved = {}): Promise<unknown> =>
  router.push(`/runs/${(await api.rerunRun({ id: run.id, ...moved })).id}`)
const rerun = (): Promise<void> => perform(() => attempt(startRerun()))

const items = computed(() => {
  const own = run
  const all: (MenuItem | false)[] = [
    own.kind === 'trained' && !own.refit && { label: 'Clone into the form', act: () => perform(() => clone(own)) },
    own.kind === 'trained' && !isBusy && { label: 'Rerun exactly', act: rerun },
    !isUnscored(own) && { label: 'Report…', act: () => (dialog.value = 'report') },
    own.finishedFolds > 0 &&
      !isUnscored(own) && { label: 'Save predictions', act: () => save('predictions', 'readPredictions') },
    own.kind !== 'logs' && { label: 'Save splits', act: () => save('splits', 'readSplits') },
    own.kind !== 'logs' &&
      reportOf(own.settings).csv.reader !== undefined &&
      !isUnscored(own) && { label: 'Import predictions for these folds…', act: () => (dialog.value = 'import') },
    (own.kind !== 'trained' || isNetwork(own.settings)) && {
      label: 'Write for TensorBoard…',
      act: () => (dialog.value = 'events'),
    },
    !isActive(own.status) && { label: 'Pack into one file…', act: () => (dialog.value = 'pack') },
  ]
  return all.filter((item) => item !== false)
})

async function writeEvents(path: string, options: CallOptions): Promise<string> {
  const written = await api.writeEvents({ id: run.id, path }, options)
  return `${plural(written.scalars, 'scalar')} in ${written.path}. Give that folder to TensorBoard as --logdir.`
}

const pack = async (path: string, options: CallOptions): Promise<string> =>
  `Saved as ${(await api.packRun({ id: run.id, path }, options)).path}.`
</script>

<template>
  <MenuButton label="More" :items="items" />
  <FindDataDialog
    v-if="cause"
    :id="run.id"
    :cause="cause"
    label="Rerun"
    :retry="startRerun"
    @close="cause = undefined"
  />
  <ReportDialog v-if="dialog === 'report'" :ids="[run.id]" @close="dialog = undefined" />
  <ImportDialog v-if="dialog === 'import' && run.kind !== 'logs'" :like="run" @close="dialog = undefined" />
  <WriteDialog
    v-if="dialog === 'events'"
    title="Write for TensorBoard"
    :name="`${run.id}-events`"
    :write="writeEvents"
    @close="dialog = undefined"
  />
  <WriteDialog
    v-if="dialog === 'pack'"
    title="Pack into one file"
    :name="`${run.id}.foldwise`"
    :write="pack"
    @close="dialog = undefined"
  >
    <p class="muted">
      A colleague can import it into their own workspace. It has the scores, curves, predictions, weights and
      checkpoints, and each sample's label and group, but not the signals.
    </p>
  </WriteDialog>
</template>
