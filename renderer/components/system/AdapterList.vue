<script setup lang="ts">
import { describeAdapter, TRIAL_COLUMNS, trialCells } from '#shared/api/adapters'
import { api } from '../../api/connection'
import { useQuery } from '../../composables/useQuery'
import QueryState from '../base/QueryState.vue'

const report = useQuery(() => ({}), api.readAdapters)
</script>

<template>
  <section class="card stack">
    <h2>WebGPU</h2>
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
      <table v-if="trials.length > 0">
        <thead>
          <tr>
            <th v-for="(title, column) in TRIAL_COLUMNS" :key="title" :class="{ number: column > 2 }">{{ title }}</th>
          </tr>
        </thead>
        <tbody>
          <tr v-for="trial in trials" :key="trial.key + trial.adapter">
            <td
              v-for="(cell, column) in trialCells(trial)"
              :key="column"
              :class="{ number: column > 2 }"
              :colspan="trial.error && column === 2 ? 6 : 1"
            >
              {{ cell }}
            </td>
          </tr>
        </tbody>
      </table>
    </QueryState>
  </section>
</template>
