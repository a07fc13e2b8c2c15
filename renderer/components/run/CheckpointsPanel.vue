<script setup lang="ts">
import { shallowRef } from 'vue'
import { marksOf, type Checkpoint } from '#shared/runs/checkpoints'
import { formatBytes, plural } from '#shared/format'
import { isActive, type NetworkRun } from '#shared/runs/run'
import { epochSize, stepsPerEpoch } from '#shared/scheduling/work'
import { api } from '../../api/connection'
import { formatMoment } from '../../composables/display'
import { useAction } from '../../composables/useAction'
import { useQuery } from '../../composables/useQuery'
import FoldName from '../base/FoldName.vue'
import NoticeBox from '../base/NoticeBox.vue'
import QueryState from '../base/QueryState.vue'
import ResumeDialog from './ResumeDialog.vue'

const { run } = defineProps<{ run: NetworkRun }>()
const query = useQuery(() => ({ id: run.id }), api.listCheckpoints, { liveMs: 500 })
const chosen = shallowRef<Checkpoint>()
const { error, perform } = useAction()

const epochOf = ({ fold, step }: Checkpoint): number =>
  Number((step / stepsPerEpoch(epochSize(run.folds[fold].sizes), run.settings.train.batch)).toFixed(1))
const togglePin = ({ fold, name, isPinned }: Checkpoint): Promise<void> =>
  perform(() => api.pinCheckpoint({ id: run.id, fold, checkpoint: name, isPinned: !isPinned }))
</script>

<template>
  <NoticeBox v-if="error" kind="error">{{ error }}</NoticeBox>
  <QueryState v-slot="{ value }" :query="query">
    <section v-if="value.length > 0" class="card scrolls">
      <table aria-label="Checkpoints">
        <thead>
          <tr>
            <th>Fold</th>
            <th>Checkpoint</th>
            <th class="number">Epoch</th>
            <th>Kept as</th>
            <th class="number">Size</th>
            <th class="number">Saved</th>
            <td />
          </tr>
        </thead>
        <tbody>
          <tr v-for="checkpoint in value" :key="`${checkpoint.fold} ${checkpoint.name}`">
            <td>
              <FoldName
                :repeats="run.settings.split.repeats"
                :fold="run.folds[checkpoint.fold]"
                :index="checkpoint.fold"
              />
            </td>
            <th scope="row" :title="checkpoint.path">
              <code>{{ checkpoint.name }}</code>
            </th>
            <td class="number">{{ epochOf(checkpoint) }}</td>
            <td>
              <div class="row">
                <span v-for="mark in marksOf(checkpoint)" :key="mark" class="tag">{{ mark }}</span>
              </div>
            </td>
            <td class="number muted">{{ formatBytes(checkpoint.bytes) }}</td>
            <td class="number muted">{{ formatMoment(checkpoint.createdAt) }}</td>
            <td class="number actions">
              <button type="button" @click="togglePin(checkpoint)">{{ checkpoint.isPinned ? 'Unpin' : 'Pin' }}</button>
              <button type="button" :disabled="isActive(run.status)" @click="chosen = checkpoint">
                Resume from here
              </button>
            </td>
          </tr>
        </tbody>
      </table>
    </section>
    <div v-else class="card stack empty">
      <h2>No checkpoints{{ isActive(run.status) ? ' yet' : '' }}</h2>
    </div>
  </QueryState>
  <p class="hint">
    Each fold saves at least every {{ plural(run.settings.checkpoints.minutes, 'minute') }}, at a stop and at the end.
    It keeps its newest {{ run.settings.checkpoints.keep }}, its best, and those that you pin.
  </p>
  <ResumeDialog v-if="chosen" :run="run" :from="chosen" @close="chosen = undefined" />
</template>

<style scoped>
.actions {
  padding-block: 4px;
}
.actions button {
  margin-left: 6px;
  padding-block: 2px;
}
</style>
