import type { TaskService } from '../task-service'

export const classifyService: TaskService = {}
