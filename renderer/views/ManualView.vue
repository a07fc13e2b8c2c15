<script setup lang="ts">
import { computed } from 'vue'
import { useRoute } from 'vue-router'
import { plural } from '#shared/format'
import ManualPage from '../components/manual/ManualPage.vue'
import { chapters, search } from '../components/manual/outline'
import { fileAt } from '../components/manual/pages'
import { useAddressText } from '../composables/address'

const contents = chapters()
const { path } = useRoute()
const file = fileAt(path)
const typed = useAddressText('search')
const found = computed(() => search(typed.value))
</script>

<template>
  <div class="view manual">
    <nav class="stack" aria-label="Manual">
      <input
        v-model="typed"
        type="search"
        maxlength="200"
        placeholder="Search the manual"
        aria-label="Search the manual"
      />
      <RouterLink to="/manual">Contents</RouterLink>
      <details
        v-for="({ title, pages }, place) in contents"
        :key="title"
        :open="place === 0 || pages.some((page) => page.path === path)"
      >
        <summary>{{ title }}</summary>
        <RouterLink v-for="page in pages" :key="page.path" :to="page.path">{{ page.title }}</RouterLink>
      </details>
    </nav>
    <section v-if="typed.trim()" class="card stack">
      <h1>Search</h1>
      <p class="muted" role="status">
        {{ found.length > 0 ? plural(found.length, 'section') : 'No section has all of these words.' }}
      </p>
      <div v-for="{ page, heading, to, text } in found" :key="to.path + to.hash">
        <h2>
          <RouterLink :to="to">{{ heading === page ? page : `${page}: ${heading}` }}</RouterLink>
        </h2>
        <p class="muted">{{ text }}</p>
      </div>
    </section>
    <ManualPage v-else-if="file" :file="file" />
    <section v-else class="card stack empty">
      <h1>The manual has no such page</h1>
      <RouterLink to="/manual" class="button">See the contents</RouterLink>
    </section>
  </div>
</template>

<style scoped>
.manual {
  display: grid;
  grid-template-columns: 210px minmax(0, 860px);
  align-items: start;
  justify-content: center;
  gap: 20px;
}
nav {
  position: sticky;
  top: 20px;
  gap: 8px;
  max-height: calc(100vh - 40px);
  padding: 3px;
  overflow-y: auto;
}
nav > * {
  flex: none;
}
nav a {
  display: block;
  padding: 3px 0 3px 14px;
  color: var(--text);
}
nav a[aria-current] {
  color: var(--accent);
  font-weight: 600;
}
summary {
  padding-block: 3px;
}
</style>
