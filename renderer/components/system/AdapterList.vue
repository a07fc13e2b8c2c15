<script setup lang="ts">
import { describeAdapter, TRIAL_COLUMNS, trialCells } from '#shared/api/adapters'
import { api } from '../../api/connection'
import { useQuery } from '../../composables/useQuery'
import QueryState from '../base/QueryState.vue'
import ChecksTable from './ChecksTable.vue'

const report = useQuery(() => ({}), api.readAdapters)
</script>

<template>
  <section class="card stack">
    <h2>WebGPU</h2>
    <p class="muted">A way to train networks on a graphics card of any make, with nothing more to install.</p>
    <QueryState v-slot="{ value: { adapters, explanation, trials } }" :query="report" loading="Looking for adapters…">
      <dl class="facts">
        <dt>Choice</dt>
        <dd>{{ explanation }}</dd>
        <template v-for="adapter in adapters" :key="adapter.name">
          <dt>Adapter</dt>
          <dd>{{ describeAdapter(adapter) }}</dd>
        </template>
      </dl>
      <h3 v-if="trials.length > 0">The latest trials</h3>
      <ChecksTable label="The latest trials" :columns="TRIAL_COLUMNS" :rows="trials.map(trialCells)" />
    </QueryState>
  </section>
</template>
