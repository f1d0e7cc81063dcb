// Tells the runtime of something that it has not asked about.
import { BINDING, type News } from './protocol.js';

const { stringify } = JSON;

export function tell(news: News): void {
  Reflect.get(globalThis, BINDING)?.(stringify(news))?.catch?.(() => {});
}
