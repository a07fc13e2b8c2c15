<script setup lang="ts">
import { computed } from 'vue'
import { shortenerFor } from '#shared/names'
import { FIXED_BY_FORMAT, ROLES, type RoleEntry, type RoleName } from '#shared/samples/roles'
import { inFormWords } from '../form/problems'

const NAME_ROOM = 30

/** With `isEditable`, a role that can be set is a choice. */
const { roles } = defineProps<{ roles: readonly RoleEntry[]; isEditable?: boolean }>()
const emit = defineEmits<{ change: [name: string, role: RoleName] }>()
const short = computed(() =>
  shortenerFor(
    roles.map(({ name }) => name),
    NAME_ROOM,
  ),
)

const choose = (name: string, event: Event): void =>
  emit('change', name, (event.target as HTMLSelectElement).value as RoleName)
</script>

<template>
  <div class="scrolls" tabindex="0">
    <table aria-label="Roles">
      <thead>
        <tr>
          <th>Column, channel or part of the path</th>
          <th>Role</th>
          <th>Why</th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="({ name, role, why, count }, index) in roles" :key="`${index} ${name}`">
          <th scope="row" class="clipped name" :title="name">
            {{ short(name) }} <span v-if="count" class="muted">({{ count }})</span>
          </th>
          <td class="role" :title="ROLES[role]">
            <select
              v-if="isEditable && why !== FIXED_BY_FORMAT"
              :value="role"
              :aria-label="`Role of ${name}`"
              @change="choose(name, $event)"
            >
              <option v-for="(_, choice) in ROLES" :key="choice" :value="choice">{{ choice }}</option>
            </select>
            <template v-else>{{ role }}</template>
          </td>
          <td class="muted">{{ inFormWords(why) }}</td>
        </tr>
      </tbody>
    </table>
  </div>
</template>

<style scoped>
.scrolls {
  max-height: 340px;
}
.name {
  max-width: 240px;
  font-weight: 500;
}
.role {
  width: 130px;
}
td,
tbody th {
  padding-block: 3px;
}
</style>
