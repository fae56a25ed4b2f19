// Loads Pyodide from the files beside this one, and runs the server in it. Nothing is downloaded.

import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { type MessagePort, parentPort, receiveMessageOnPort, workerData } from "node:worker_threads";
import { loadPyodide } from "pyodide";
import * as system from "./system.ts";

export interface Channel {
  port: MessagePort;
  /** Counts the messages sent to the port, so that there is something to wait on. */
  arrivals: Int32Array;
}

/** A message for the editor, a line for the log, or the exit status. */
export type Output = Uint8Array | string | number;

const { port, arrivals } = workerData as Channel;
const here = dirname(fileURLToPath(import.meta.url));
const post = (output: Output) => parentPort?.postMessage(output);
const log = (line: string) => post(`${line}\n`);
let received = 0;

function receive(seconds: number | undefined): Uint8Array | undefined {
  Atomics.wait(arrivals, 0, received, (seconds ?? Number.POSITIVE_INFINITY) * 1000);
  if (Atomics.load(arrivals, 0) === received) {
    return undefined;
  }
  received = (received + 1) | 0;
  return receiveMessageOnPort(port)?.message;
}

const send = (bytes: { toJs(): Uint8Array }) => post(bytes.toJs());
const pyodide = await loadPyodide({ indexURL: here, stdout: log, stderr: log });
pyodide.registerJsModule("node", { ...system, receive, send });
post(pyodide.pyimport("start").main(join(here, "../../bundled"), here));
