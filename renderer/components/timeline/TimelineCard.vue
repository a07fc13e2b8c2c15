<script setup lang="ts">
import { computed, ref } from 'vue'
import { eventFileNames, eventsTable } from '#shared/prediction/events'
import type { Timeline } from '#shared/prediction/timeline'
import { saveAs } from '../../composables/display'
import TimelineView from './TimelineView.vue'

const { timeline } = defineProps<{ timeline: Timeline }>()
const chosen = ref(0)
const recording = computed(() => timeline.recordings[chosen.value])

const save = (): void =>
  saveAs(eventFileNames(timeline.recordings)[chosen.value], eventsTable(timeline, [recording.value]))
const saveAll = (): void => saveAs('desc-predicted_events.tsv', eventsTable(timeline, timeline.recordings))
</script>

<template>
  <section class="card stack" aria-label="Timeline">
    <TimelineView v-if="recording.drawing" :timeline="timeline" :recording="recording" :drawing="recording.drawing">
      <div class="row grow">
        <select v-if="timeline.recordings.length > 1" v-model="chosen" class="snug" aria-label="Recording">
          <option v-for="({ name }, place) in timeline.recordings" :key="place" :value="place">{{ name }}</option>
        </select>
        <h3 v-else class="clipped">{{ recording.name }}</h3>
        <button type="button" title="As BIDS's events.tsv" @click="save">Save events</button>
        <button
          v-if="timeline.recordings.length > 1"
          type="button"
          title="Of every recording, in one table"
          @click="saveAll"
        >
          Save all events
        </button>
      </div>
    </TimelineView>
  </section>
</template>

<style scoped>
select.snug {
  max-width: 280px;
}
</style>
