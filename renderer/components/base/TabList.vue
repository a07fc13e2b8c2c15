<script setup lang="ts" generic="Tab extends string">
const { tabs } = defineProps<{ tabs: readonly Tab[]; label: string }>()
const current = defineModel<Tab>({ required: true })

function move(event: KeyboardEvent, to: number): void {
  const next = (to + tabs.length) % tabs.length
  current.value = tabs[next]
  ;(event.currentTarget as HTMLElement).querySelectorAll('button')[next].focus()
}
</script>

<template>
  <div
    role="tablist"
    :aria-label="label"
    @keydown.left.exact="move($event, tabs.indexOf(current) - 1)"
    @keydown.right.exact="move($event, tabs.indexOf(current) + 1)"
    @keydown.home.prevent="move($event, 0)"
    @keydown.end.prevent="move($event, -1)"
  >
    <button
      v-for="tab in tabs"
      :key="tab"
      type="button"
      role="tab"
      :aria-selected="tab === current"
      :tabindex="tab === current ? 0 : -1"
      @click="current = tab"
    >
      {{ tab }}
    </button>
  </div>
</template>

<style scoped>
div {
  display: flex;
  gap: 18px;
  border-bottom: 1px solid var(--line);
}
button,
button:hover:enabled {
  margin-bottom: -1px;
  padding: 4px 2px 6px;
  border: 0;
  border-bottom: 2px solid transparent;
  border-radius: 0;
  background: none;
  color: var(--muted);
}
button[aria-selected='true']:enabled {
  border-bottom-color: var(--accent);
  color: var(--text);
}
</style>
