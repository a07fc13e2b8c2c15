<script setup lang="ts">
import { computed, shallowRef } from 'vue'
import { useRouter } from 'vue-router'
import { MEMBER_MODELS, type MemberName } from '#shared/experiment/catalogue'
import { formatSpread, formatTime, plural } from '#shared/format'
import { MEMBERS_NOTE } from '#shared/members/results'
import { isActive, isUnscored, type Run } from '#shared/runs/run'
import { metricsFor, metricWords } from '#shared/scores/metrics'
import { api } from '../../api/connection'
import { useAction } from '../../composables/useAction'
import LeakMark from '../base/LeakMark.vue'
import NoticeBox from '../base/NoticeBox.vue'
import ProgressBar from '../base/ProgressBar.vue'
import ExportDialog from '../ship/ExportDialog.vue'

const { run } = defineProps<{ run: Run }>()
const router = useRouter()
const [metric] = metricsFor(run.settings)
const { isBusy, error, perform } = useAction()
const exporting = shallowRef<Run>()

const members = computed(() => run.members ?? [])
const isScored = computed(() => !isUnscored(run))
/** Those that can be made runs of their own. */
const whole = computed(() =>
  run.status === 'finished' && !run.refit && members.value.length > 1
    ? members.value.filter(({ folds }) => folds === run.foldCount).map(({ name }) => name)
    : [],
)
const whyAbsent = computed(() => {
  if (run.status === 'finished') return 'The time limit left no room for it'
  return isActive(run.status) ? 'To come' : 'Not fitted yet'
})

const alone = (member: MemberName): Promise<Run> => api.extractMember({ id: run.id, member })
const open = (member: MemberName): Promise<void> =>
  perform(async () => router.push(`/runs/${(await alone(member)).id}`))
const exportAlone = (member: MemberName): Promise<void> => perform(async () => (exporting.value = await alone(member)))

const compare = (): Promise<void> =>
  perform(async () => {
    const ids = [run.id]
    for (const member of whole.value) ids.push((await alone(member)).id)
    await router.push({ path: '/compare', query: { ids: ids.join() } })
  })
</script>

<template>
  <section class="card stack">
    <div class="row">
      <h2 class="grow">Members of the blend<LeakMark :leaks="run.leaks" /></h2>
      <button v-if="whole.length > 0 && isScored" type="button" :disabled="isBusy" @click="compare">
        Compare the members
      </button>
    </div>
    <NoticeBox v-if="error" kind="error">{{ error }}</NoticeBox>
    <div class="scrolls" tabindex="0">
      <table aria-label="Members">
        <thead>
          <tr>
            <th>Member</th>
            <th colspan="2">Weight</th>
            <th class="number">Inner {{ metricWords(metric) }}</th>
            <th v-if="isScored" class="number">{{ run.test ? 'Test' : 'Held-out' }} {{ metricWords(metric) }}</th>
            <th class="number">Time a fold</th>
            <td />
          </tr>
        </thead>
        <tbody>
          <tr v-for="{ name, weight, validation, summary, seconds, folds } in members" :key="name">
            <th scope="row" :title="MEMBER_MODELS[name]">{{ name }}</th>
            <template v-if="folds > 0">
              <td class="number share">{{ weight.toFixed(2) }}</td>
              <td class="bar"><ProgressBar :share="weight" :label="`Weight of ${name}`" /></td>
              <td class="number">{{ formatSpread(validation, metric) }}</td>
              <td v-if="isScored" class="number">{{ formatSpread(summary[metric], metric) }}</td>
              <td class="number muted">{{ formatTime(seconds) }}</td>
              <td v-if="whole.includes(name)" class="number">
                <button type="button" :disabled="isBusy" :aria-label="`Open alone: ${name}`" @click="open(name)">
                  Open alone
                </button>
                <button type="button" :disabled="isBusy" :aria-label="`Export… ${name}`" @click="exportAlone(name)">
                  Export…
                </button>
              </td>
              <td v-else class="number muted">
                {{ folds < run.foldCount ? `${folds} of ${plural(run.foldCount, 'fold')}` : '' }}
              </td>
            </template>
            <td v-else :colspan="isScored ? 6 : 5" class="muted">
              {{ whyAbsent }}
            </td>
          </tr>
        </tbody>
        <tfoot v-if="isScored && (run.soFar ?? run.summary)[metric]">
          <tr class="total">
            <th scope="row" colspan="4">The blend{{ run.status === 'finished' ? '' : ', so far' }}</th>
            <td class="number">{{ formatSpread((run.soFar ?? run.summary)[metric], metric) }}</td>
            <td colspan="2" />
          </tr>
        </tfoot>
      </table>
    </div>
    <p class="hint">{{ MEMBERS_NOTE }}</p>
    <ExportDialog v-if="exporting" :run="exporting" @close="exporting = undefined" />
  </section>
</template>

<style scoped>
.share {
  width: 3.5em;
}
.bar {
  width: 18%;
}
.total > * {
  font-weight: 600;
}
td button {
  margin-left: 6px;
  padding-block: 2px;
  min-height: 24px;
}
</style>
