import type { TaskService } from '../task-service'

export const adaptService: TaskService = {}
