// The fixed words of the sign-off, whether it is a page or Markdown.
import type { CheckState } from '../../history/check-status.js';
import type { Tone } from '../sign-off/plain-words.js';

export const HEADINGS = {
  report: 'Release report',
  faults: 'Open issues and failures',
  gaps: 'Still to be checked',
  setAside: 'Set aside without a pass',
  leftOut: 'Left out of this report',
  changed: 'What is new',
  fixed: 'Issues that were fixed or closed',
  uncovered: 'What was not covered',
  checksChanged: 'Changes to the walkthroughs',
  overview: 'Walkthroughs',
  evidence: 'Appendix: each check',
};

export const LEADS = {
  report:
    'A walkthrough follows one task through the product, as a user would. Software checks what it can, and a person judges the screens.',
  noScript: 'To accept or object here, save this file and open it in a web browser. A preview cannot take an answer.',
  onPaper: 'Only a part of each screen is printed. The file has them whole.',
  setAside: 'Nobody has passed these. The team has decided that they do not hold up the release.',
};

export const AUTOMATIC_WORDS: Record<CheckState, [label: string, tone: Tone]> = {
  passed: ['Passed', 'good'],
  failed: ['Failed', 'bad'],
  issue: ['Open issue', 'bad'],
  stale: ['Out of date', 'warn'],
  skipped: ['Skipped', 'warn'],
  unjudged: ['Not run', 'warn'],
};
