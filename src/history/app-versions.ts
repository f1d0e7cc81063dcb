// Orders runs by CABINET_VERIFY_APP_VERSION, where its values are version numbers. git knows nothing of those.
import type { History } from './history.js';

const NUMBERED = /^v?(\d+(?:\.\d+)+|\d{1,6})(?![\da-z])/i;

/** Whether the first code was run against an older version of the app than the second. It cannot have mended that one. */
export function isOlderApp(history: History, code: string, than: string): boolean {
  const [own, other] = [code, than].map((id) => NUMBERED.exec(history.get('code', id)?.appVersion ?? '')?.[1]);
  return own !== undefined && other !== undefined && own.localeCompare(other, 'en', { numeric: true }) < 0;
}
