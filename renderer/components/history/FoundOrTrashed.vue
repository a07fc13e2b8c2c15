<script setup lang="ts" generic="Value">
// The view of a run or a sweep or, while that is in the trash, the way to bring it back.
import { computed, useTemplateRef } from 'vue'
import { api } from '../../api/connection'
import { useAction } from '../../composables/useAction'
import { useQuery, type Query } from '../../composables/useQuery'
import NoticeBox from '../base/NoticeBox.vue'
import QueryState from '../base/QueryState.vue'

const { id, query } = defineProps<{ id: string; query: Query<Value> }>()
defineSlots<{ default(props: { value: Value }): unknown }>()
const trash = useQuery(() => (query.errorCode.value === 'invalid-input' ? { ids: [id] } : null), api.listTrash, {
  liveMs: 1000,
})
const entry = computed(() => trash.value.value?.entries.at(0))
const { isBusy, error, perform } = useAction()
const card = useTemplateRef<HTMLElement>('card')

async function restore(): Promise<void> {
  // The button is about to go, and cannot keep the focus.
  card.value?.closest('main')?.focus()
  await api.restoreRuns({ ids: [id] })
  query.reload()
}
</script>

<template>
  <section v-if="entry" ref="card" class="card stack empty">
    <h1>{{ entry.name }}</h1>
    <p v-if="entry.id === id">This {{ entry.kind }} is in the trash.</p>
    <p v-else>This sweep is in the trash, and run {{ id }} with it.</p>
    <button type="button" class="primary" :disabled="isBusy" @click="perform(restore)">Restore</button>
    <NoticeBox v-if="error" kind="error">{{ error }}</NoticeBox>
  </section>
  <QueryState v-else-if="!trash.isPending.value" v-slot="{ value }" :query="query"><slot :value="value" /></QueryState>
</template>
