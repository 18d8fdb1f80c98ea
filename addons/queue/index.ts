/**
 * Work on several machines, through BullMQ and Redis, and forests on files that no one process can hold. For Node only.
 *
 * @module coppice/queue
 */

export { type QueueExecutor, type QueueOptions, queueExecutor } from "./executor.js";
export { type FitFilesOptions, fitFiles } from "./fit-files.js";
export { type QueueWorker, startWorker, type WorkerOptions } from "./worker/start-worker.js";
