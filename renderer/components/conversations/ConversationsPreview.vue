<script setup lang="ts">
import { ref } from 'vue'
import type { DatasetEntry } from '#shared/samples/dataset'
import { plural } from '#shared/format'
import { api } from '../../api/connection'
import { useQuery } from '../../composables/useQuery'
import QueryState from '../base/QueryState.vue'
import TurnList from './TurnList.vue'

const SHOWN = 3
const SHOWN_TURNS = 6

const { dataset } = defineProps<{ dataset: DatasetEntry }>()
const page = ref(0)
const conversations = useQuery(() => ({ id: dataset.id, page: page.value, limit: SHOWN }), api.readConversations, {
  keepPrevious: true,
})
</script>

<template>
  <div class="row">
    <slot />
    <button v-if="dataset.samples > SHOWN" type="button" @click="page++">Others</button>
  </div>
  <QueryState v-slot="{ value }" :query="conversations">
    <div class="thirds">
      <TurnList v-for="{ sample, turns } in value" :key="sample" :turns="turns.slice(0, SHOWN_TURNS)">
        <li v-if="turns.length > SHOWN_TURNS" class="hint">
          and {{ plural(turns.length - SHOWN_TURNS, 'more turn') }}
        </li>
      </TurnList>
    </div>
  </QueryState>
</template>
