// Waits for the first message of a socket or an event stream, which is often the page's content.
import { now } from '../dom.js';
import type { Stabiliser } from './stabiliser.js';

const PATIENCE_MS = 1500;

/** When each silent one was opened. */
const silent = new Map<EventTarget, number>();

/** Playwright sees the request for such a script begin, and never end. */
export const sharedWorkers: string[] = [];

export const streams: Stabiliser = {
  watch() {
    globalThis.SharedWorker &&= new Proxy(SharedWorker, {
      construct(target, args, derived): object {
        const worker = Reflect.construct(target, args, derived);
        sharedWorkers.push(new URL(args[0], document.baseURI).href);
        return worker;
      },
    });
    for (const name of ['WebSocket', 'EventSource'] as const) {
      const proxy = new Proxy(globalThis[name], {
        construct(target, args, derived): object {
          const stream: EventTarget = Reflect.construct(target, args, derived);
          silent.set(stream, now());
          for (const type of ['message', 'close', 'error']) stream.addEventListener(type, () => silent.delete(stream));
          return stream;
        },
      });
      Reflect.set(globalThis, name, proxy);
    }
  },
  waitsFor() {
    for (const [stream, openedAt] of silent) if (now() - openedAt > PATIENCE_MS) silent.delete(stream);
    return silent.size > 0 ? { what: 'the first message of a socket or stream' } : null;
  },
};
