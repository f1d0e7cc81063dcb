// The one way from a worker to its run. The worker knows what its steps have typed, so text loses its secrets here.
import { isRecord } from '../core/text.js';
import { redactKeys } from '../secrets/redact-data.js';
import { secrets } from '../secrets/registry.js';
import { invoke, linkThrough, type NewAttempt, type RunLink } from './link.js';

/** Free text, and what leads to some. Happenings are left out: they were redacted before they were compared. */
const TEXTS = [
  ...['steps', 'stepArguments', 'stepText', 'step', 'question', 'notes', 'error'],
  ...['page', 'address'],
  ...['why', 'text', 'changes', 'causes', 'wouldHide'],
  ...['facts', 'parts', 'label', 'title', 'leftOut', 'restless', 'passedOver'],
];
/** Where a method takes free text by itself. */
const TEXT_ARGUMENT: Partial<Record<keyof RunLink, number>> = { record: 2, pause: 1, say: 2, failRun: 1 };

export function redactingLink(link: RunLink): RunLink {
  // A person's notes reach the host alone, which may be another process.
  secrets.onLearn = (secret) => void link.learn(secret);
  return linkThrough((method, args) => {
    // A step or a hook may have set a variable.
    secrets.readEnv(process.env);
    if (method === 'beginAttempt') {
      const { steps, stepArguments = [] } = args[0] as NewAttempt;
      secrets.beginScenario([...steps, ...stepArguments].join('\n'));
    }
    const redacted = args.map((value, at) => {
      if (typeof value === 'string') return at === TEXT_ARGUMENT[method] ? secrets.redact(value) : value;
      return isRecord(value) ? redactKeys(value, TEXTS) : value;
    });
    return invoke(link, method, redacted);
  });
}
