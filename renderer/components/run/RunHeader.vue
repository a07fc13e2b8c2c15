<script setup lang="ts">
import { computed, nextTick, useTemplateRef, watch } from 'vue'
import { keysOf } from '#shared/arrays'
import { byName } from '#shared/order'
import { isActive, type AnyRun } from '#shared/runs/run'
import { stateOf } from '#shared/runs/state'
import { api } from '../../api/connection'
import { useAddressChoice } from '../../composables/address'
import { useAction } from '../../composables/useAction'
import { viewOf } from '../../tasks'
import NoticeBox from '../base/NoticeBox.vue'
import StatusBadge from '../base/StatusBadge.vue'
import ExportDialog from '../ship/ExportDialog.vue'
import { modelChoices } from '../ship/model-choice'
import PredictDialog from '../ship/PredictDialog.vue'
import DeleteRunButton from './DeleteRunButton.vue'
import { canTrainLonger, compareWithBaseline } from './going-on'
import ResumeDialog from './ResumeDialog.vue'
import RunMenu from './RunMenu.vue'
import StarButton from './StarButton.vue'

const DIALOGS = { resume: ResumeDialog, export: ExportDialog, predict: PredictDialog }

const { run } = defineProps<{ run: AnyRun }>()
const hasModel = computed(
  () => run.kind === 'trained' && (run.finishedFolds > 0 || !isActive(run.status)) && modelChoices(run).length > 0,
)
const dialog = useAddressChoice('dialog', () => keysOf(DIALOGS).filter((name) => name === 'resume' || hasModel.value))
const canGoOn = computed(
  () => run.kind === 'trained' && !isActive(run.status) && (run.status !== 'finished' || canTrainLonger(run)),
)
const baseline = computed(() => run.kind === 'trained' && !run.refit && viewOf(run.settings).baseline)
const { isBusy, error, perform, clearError } = useAction()
const heading = useTemplateRef<HTMLElement>('heading')
watch(
  () => run.status,
  async () => {
    clearError()
    // Stop and Resume go when they have done their work, and would take the focus with them.
    const focused = document.activeElement
    await nextTick()
    if (focused?.isConnected === false && document.activeElement === document.body) {
      heading.value?.focus({ preventScroll: true })
    }
  },
)

const compare = (): unknown => run.kind === 'trained' && perform(() => compareWithBaseline(run))
const stop = (): Promise<void> => perform(() => api.stopRun({ id: run.id }))
</script>

<template>
  <header class="row">
    <div class="grow">
      <div class="row">
        <h1 ref="heading" tabindex="-1">{{ run.name }}</h1>
        <StarButton :run="run" />
        <StatusBadge :status="stateOf(run)" role="status" />
        <span v-for="tag in run.tags.toSorted(byName)" :key="tag" class="tag">{{ tag }}</span>
      </div>
      <p class="hint">
        <code>{{ run.id }}</code> ·
        {{
          [
            run.model,
            run.dataset,
            run.kind === 'trained' && `${run.runtime.device.toUpperCase()}${run.runtime.on ? ' on Slurm' : ''}`,
            run.kind === 'trained' && run.runtime.backend === 'webgpu' && 'WebGPU',
          ]
            .filter(Boolean)
            .join(' · ')
        }}
        <template v-if="run.kind === 'trained' && run.memberOf">
          · a member of <RouterLink :to="`/runs/${run.memberOf.run}`">run {{ run.memberOf.run }}</RouterLink></template
        >
        <template v-if="run.sweep">
          · a trial of <RouterLink :to="`/sweeps/${run.sweep}`">sweep {{ run.sweep }}</RouterLink></template
        >
      </p>
    </div>
    <RunMenu :run="run" :perform="perform" :is-busy="isBusy" />
    <button v-if="baseline" type="button" :disabled="isBusy" @click="compare">{{ baseline.title }}</button>
    <template v-if="hasModel">
      <button type="button" @click="dialog = 'predict'">Predict…</button>
      <button type="button" @click="dialog = 'export'">Export…</button>
    </template>
    <button
      v-if="isActive(run.status)"
      type="button"
      class="danger"
      :aria-disabled="run.status === 'stopping'"
      @click="stop"
    >
      Stop
    </button>
    <DeleteRunButton v-else :id="run.id" :name="run.name" />
    <button v-if="canGoOn" type="button" :class="{ primary: run.status !== 'finished' }" @click="dialog = 'resume'">
      {{ run.status === 'finished' ? 'Train longer…' : 'Resume…' }}
    </button>
  </header>
  <component :is="DIALOGS[dialog]" v-if="dialog && run.kind === 'trained'" :run="run" @close="dialog = undefined" />
  <NoticeBox v-if="error" kind="error">{{ error }}</NoticeBox>
</template>

<style scoped>
/* The buttons go below a long name, and do not squeeze it. */
header > .grow {
  flex-basis: auto;
}
</style>
