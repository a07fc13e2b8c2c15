<script setup lang="ts">
import { computed, useTemplateRef } from 'vue'
import { useRoute } from 'vue-router'
import { PLACES } from '#shared/api/desktop'
import { formatCount } from '#shared/format'
import { desktop, lostAt, troubles } from './api/connection'
import ModalDialog from './components/base/ModalDialog.vue'
import NoticeBox from './components/base/NoticeBox.vue'
import ImportDialog from './components/exchange/ImportDialog.vue'
import PredictDialog from './components/ship/PredictDialog.vue'
import { useArrival } from './composables/arrival'
import { formatMoment } from './composables/display'
import { dialog, droppedPath, obey, openPath, refusal, severalDropped } from './composables/opening'
import { lastAddressOf } from './composables/places'
import { system } from './composables/system'

const LINKS = { ...PLACES, '/manual': 'Help' }

const route = useRoute()
useArrival(useTemplateRef<HTMLElement>('main'))
/** Whatever has no entry of its own is reached from the list of runs. */
const place = computed(() => Object.keys(LINKS).find((path) => route.path.startsWith(path)) ?? '/runs')
const report = system.value
desktop?.onRequest(obey)

function drop(event: DragEvent): void {
  const path = droppedPath(event)
  if (path) void openPath(path)
}

function openFolder(folder: string): void {
  severalDropped.value = undefined
  void openPath(folder)
}
</script>

<template>
  <div class="shell" @dragover.prevent @drop.prevent="drop">
    <nav aria-label="Main">
      <div class="brand"><img src="/icon.svg" alt="" width="22" height="22" />Foldwise</div>
      <RouterLink
        v-for="(title, path) in LINKS"
        :key="path"
        :to="lastAddressOf(path)"
        :class="{ here: path === place }"
        >{{ title }}</RouterLink
      >
    </nav>
    <main ref="main" tabindex="-1">
      <div v-if="lostAt !== null || troubles.length > 0 || report?.tensorflow.notice" class="view banners">
        <NoticeBox v-if="lostAt !== null" kind="error">
          No connection to the server since {{ formatMoment(lostAt) }}, so what you see is stale. This page will catch
          up by itself.
        </NoticeBox>
        <NoticeBox v-for="trouble in troubles" :key="trouble" kind="error">{{ trouble }}</NoticeBox>
        <NoticeBox v-if="report?.tensorflow.notice" kind="warning">{{ report.tensorflow.notice }}</NoticeBox>
      </div>
      <RouterView :key="route.path" />
    </main>
    <ImportDialog v-if="dialog?.name === 'import'" :key="dialog.path" :path="dialog.path" @close="dialog = undefined" />
    <PredictDialog
      v-if="dialog?.name === 'predict'"
      :key="dialog.path"
      :folder="dialog.path"
      @close="dialog = undefined"
    />
    <ModalDialog v-if="severalDropped" title="Drop one file or folder" @close="severalDropped = undefined">
      <p>
        You dropped {{ formatCount(severalDropped.count) }} at once. A dataset of many files is read from the folder
        that holds them, with all else that is in it.
      </p>
      <p class="muted">
        <code>{{ severalDropped.folder }}</code>
      </p>
      <template #action
        ><button type="button" class="primary" @click="openFolder(severalDropped.folder)">
          Use that folder
        </button></template
      >
    </ModalDialog>
    <ModalDialog v-if="refusal" title="That cannot be opened" @close="refusal = null">
      <NoticeBox kind="error">{{ refusal }}</NoticeBox>
    </ModalDialog>
  </div>
</template>

<style scoped>
.shell {
  display: grid;
  grid-template-columns: 156px minmax(0, 1fr);
  height: 100vh;
}
nav {
  display: flex;
  flex-direction: column;
  gap: 2px;
  padding: 18px 10px;
  border-right: 1px solid var(--line);
  background: var(--surface);
}
.brand {
  display: flex;
  align-items: center;
  gap: 8px;
  padding: 4px 10px 18px;
  font-size: var(--heading);
  font-weight: 600;
}
nav a {
  padding: 6px 10px;
  border-radius: var(--radius);
  color: var(--text);
  font-weight: 500;
  text-decoration: none;
}
nav a:last-child {
  margin-top: auto;
}
nav a:hover {
  background: var(--sunken);
}
nav a.here {
  background: color-mix(in srgb, var(--accent) 12%, transparent);
  color: var(--accent);
}
main {
  position: relative;
  overflow-y: auto;
  outline: none;
}
.banners {
  padding-bottom: 0;
}
</style>
