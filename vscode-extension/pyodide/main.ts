// The server as a Node program, for machines with no Python. Python runs in a worker, whose stack can be made deep and
// which may block; this thread only carries bytes between it and the standard streams.

import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { MessageChannel, Worker } from "node:worker_threads";
import type { Channel, Output } from "./worker.ts";

const STACK_MEGABYTES = 240; // Python's own guard must trip before this runs out

const { port1: input, port2: port } = new MessageChannel();
const arrivals = new Int32Array(new SharedArrayBuffer(4));
const worker = new Worker(join(dirname(fileURLToPath(import.meta.url)), "worker.mjs"), {
  workerData: { port, arrivals } satisfies Channel,
  transferList: [port],
  resourceLimits: { stackSizeMb: STACK_MEGABYTES },
});

/** No bytes stand for the end of the input. */
function pass(bytes: Uint8Array): void {
  input.postMessage(new Uint8Array(bytes)); // a chunk may be a small part of a large buffer
  Atomics.add(arrivals, 0, 1);
  Atomics.notify(arrivals, 0);
}

function exit(status: number): void {
  process.stderr.write("", () => process.stdout.write("", () => process.exit(status)));
}

process.stdin.on("data", pass).on("end", () => pass(new Uint8Array()));
process.stdout.on("error", () => process.exit(0)); // the editor has gone
worker.on("message", (output: Output) => {
  if (typeof output === "number") {
    exit(output);
  } else {
    (typeof output === "string" ? process.stderr : process.stdout).write(output);
  }
});
worker.on("error", (error) => {
  console.error(error);
  exit(1);
});
