/** Wraps a task so that one run is under way at a time, and any number of calls meanwhile lead to one more. */
export function refresher(task: () => Promise<void>): () => Promise<void> {
  let running: Promise<void> | undefined;
  let isStale = false;

  async function run(): Promise<void> {
    try {
      while (isStale) {
        isStale = false;
        await task();
      }
    } finally {
      running = undefined;
    }
  }

  return () => {
    isStale = true;
    running ??= run();
    return running;
  };
}
