<script setup lang="ts">
import { ref } from 'vue'
import { useRouter } from 'vue-router'
import { MOST_COMPARED } from '#shared/scores/compare/comparison'
import { plural } from '#shared/format'
import { isActive, type Moved } from '#shared/runs/run'
import { stateOf } from '#shared/runs/state'
import type { Sweep } from '#shared/sweep/sweep'
import { api } from '../../api/connection'
import { useFindingData } from '../../composables/finding-data'
import { useAction } from '../../composables/useAction'
import ConfirmButton from '../base/ConfirmButton.vue'
import NoticeBox from '../base/NoticeBox.vue'
import StatusBadge from '../base/StatusBadge.vue'
import FindDataDialog from '../data/FindDataDialog.vue'
import ReportDialog from '../exchange/ReportDialog.vue'
import { afterDeleting } from '../history/deleting'
import { comparisonOf } from './comparison'

const { sweep } = defineProps<{ sweep: Sweep }>()
const router = useRouter()
const isReporting = ref(false)
const { isBusy, error, perform } = useAction()
const { cause, attempt } = useFindingData()
const resume = (moved: Moved = {}): Promise<unknown> => api.resumeSweep({ id: sweep.id, ...moved })

async function remove(): Promise<void> {
  await api.deleteSweep({ id: sweep.id })
  await router.push(afterDeleting('/sweeps', sweep.id))
}
</script>

<template>
  <header class="row">
    <div class="grow">
      <div class="row">
        <h1>{{ sweep.name }}</h1>
        <StatusBadge :status="stateOf(sweep)" role="status" />
      </div>
      <p class="hint">
        <code>{{ sweep.id }}</code> · {{ sweep.design.method }} search · {{ plural(sweep.trialCount, 'trial') }} of
        {{ plural(sweep.foldCount, 'fold') }} · {{ sweep.dataset }}
      </p>
    </div>
    <RouterLink v-if="sweep.trialCount > 1" :to="comparisonOf(sweep)" class="button"
      >Compare {{ sweep.trialCount > MOST_COMPARED ? `the best ${MOST_COMPARED}` : 'the trials' }}</RouterLink
    >
    <button type="button" @click="isReporting = true">Report…</button>
    <button
      v-if="isActive(sweep.status)"
      type="button"
      class="danger"
      :disabled="sweep.status === 'stopping'"
      @click="perform(() => api.stopSweep({ id: sweep.id }))"
    >
      Stop
    </button>
    <template v-else>
      <ConfirmButton label="Delete" :question="`Delete ${sweep.name}?`" :action="remove"
        >It goes to the trash with its {{ plural(sweep.trialCount, 'trial') }}, and can be restored whole until you
        empty the trash. Your data is not touched.</ConfirmButton
      >
      <button
        v-if="sweep.status !== 'finished'"
        type="button"
        class="primary"
        :disabled="isBusy"
        @click="perform(() => attempt(resume()))"
      >
        Resume
      </button>
    </template>
  </header>
  <FindDataDialog
    v-if="cause"
    :id="sweep.trials[0].id"
    :cause="cause"
    label="Resume"
    :retry="resume"
    @close="cause = undefined"
  />
  <ReportDialog v-if="isReporting" :ids="[sweep.id]" @close="isReporting = false" />
  <NoticeBox v-if="error" kind="error">{{ error }}</NoticeBox>
</template>

<style scoped>
/* The buttons go below a long name, and do not squeeze it. */
header > .grow {
  flex-basis: auto;
}
</style>
