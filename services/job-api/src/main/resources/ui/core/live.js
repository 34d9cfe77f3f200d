/** Notices that the cluster has changed, with one blocking query. */
import { get } from './api.js';
import { checkToken } from './session.js';

/** In a burst of commits, a page reads again no more often than this. */
const PAUSE_MS = 200;
const RETRY_MS = 2000;

/** @param {number} ms */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** A browser has six connections to a server for all its tabs, so a hidden tab must hold none. */
export async function whenVisible() {
  while (document.hidden) {
    await new Promise((resolve) => document.addEventListener('visibilitychange', resolve, { once: true }));
  }
}

/** Aborts when the tab is hidden. */
export function untilHidden() {
  const hidden = new AbortController();
  document.addEventListener('visibilitychange', () => hidden.abort(), { once: true });
  return hidden.signal;
}

/**
 * @param {() => Promise<void>} onChange also called every 10 s, for what changes without a commit
 * @param {(connected: boolean) => void} onConnection
 */
export async function watchCluster(onChange, onConnection) {
  let index = 0;
  let signal = AbortSignal.abort();
  for (;;) {
    await whenVisible();
    if (signal.aborted) signal = untilHidden();
    try {
      index = (await get('ui/changes', { index: index || null, wait: '10s' }, { signal })).Index;
      onConnection(true);
      await onChange();
      await sleep(PAUSE_MS);
    } catch (error) {
      index = 0;
      if (!signal.aborted) {
        // A token that has expired must show on the page, not as an outage.
        onConnection(error.status === 403);
        if (error.status === 403) await checkToken().then(onChange);
        await sleep(RETRY_MS);
      }
    }
  }
}
