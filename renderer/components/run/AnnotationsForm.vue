<script setup lang="ts">
import { reactive, ref } from 'vue'
import type { AnyRun } from '#shared/runs/run'
import { nameField, notesField, tagsField } from '../../composables/annotations'
import NoticeBox from '../base/NoticeBox.vue'

const { run } = defineProps<{ run: AnyRun }>()
const nameAtFocus = ref(run.name)
const name = reactive(
  nameField(
    () => run,
    () => nameAtFocus.value,
  ),
)
const tags = reactive(tagsField(() => run))
const notes = reactive(notesField(() => run))

function leaveName(): Promise<void> {
  if (name.text.trim() === '') name.text = nameAtFocus.value
  return name.save()
}
</script>

<template>
  <form class="card stack" @submit.prevent>
    <label class="labelled"
      >Name<input
        v-model="name.text"
        maxlength="200"
        :placeholder="nameAtFocus"
        @focus="nameAtFocus = name.text.trim() || nameAtFocus"
        @input="name.save"
        @blur="leaveName"
    /></label>
    <NoticeBox v-if="name.error" kind="error">{{ name.error }}</NoticeBox>
    <label class="labelled"
      >Tags<input v-model="tags.text" placeholder="Separated by commas" @input="tags.save"
    /></label>
    <NoticeBox v-if="tags.error" kind="error">{{ tags.error }}</NoticeBox>
    <label class="labelled"
      >Notes<textarea
        v-model="notes.text"
        rows="3"
        placeholder="Saved as you type"
        @input="notes.save"
        @blur="notes.save"
      />
    </label>
    <NoticeBox v-if="notes.error" kind="error">{{ notes.error }}</NoticeBox>
  </form>
</template>
