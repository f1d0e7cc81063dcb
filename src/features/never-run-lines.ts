// Finds what a feature file seems to say but Cucumber will never run.
import type { GherkinDocument } from '@cucumber/messages';
import { childrenOf, gherkin } from './gherkin.js';

function proseOf(nodes: ({ description: string } | undefined)[]): Set<string> {
  return new Set(nodes.flatMap((node) => node?.description.split('\n') ?? []).map((line) => line.trim()));
}

/** Gherkin takes a misspelt step or heading for prose, if it stands right under a heading. */
export function neverRunLines(file: string, text: string, document: GherkinDocument): string[] {
  const { feature } = document;
  const dialect = gherkin().dialects[feature?.language ?? 'en'];
  if (!feature || !dialect) return [];
  const steps = [dialect.given, dialect.when, dialect.then, dialect.and, dialect.but].flat();
  const headings = [dialect.scenario, dialect.scenarioOutline, dialect.background, dialect.examples]
    .flat()
    .flatMap((word) => [`${word}:`, `${word} :`]);
  const underScenarios = proseOf(childrenOf(document).map(({ background, scenario }) => background ?? scenario));
  const underOthers = proseOf([feature, ...feature.children.map(({ rule }) => rule)]);
  // In Markdown, a step is a bullet, and any other line is dropped without becoming a description.
  const isMarkdown = file.endsWith('.md');
  const stepLines = new Set(
    childrenOf(document).flatMap(
      ({ background, scenario }) => (background ?? scenario)?.steps.map(({ location }) => location.line) ?? [],
    ),
  );
  const joining = [...dialect.and, ...dialect.but].filter((word) => word !== '* ');
  let before = { line: '', isStep: false };
  return text.split('\n').flatMap((raw, index) => {
    const bullet = isMarkdown && !stepLines.has(index + 1) ? /^\s*[*+-]\s+(.*)/.exec(raw)?.[1] : undefined;
    const line = (bullet ?? raw).trim();
    const plain = line.replace(/\s/g, ' ').toLowerCase();
    const keywords =
      bullet !== undefined || underScenarios.has(line)
        ? [...steps, ...headings]
        : underOthers.has(line)
          ? headings
          : [];
    const keyword = keywords.find((word) => plain.startsWith(word.toLowerCase()));
    // A sentence of a description may go on with "but" or "when" on its next line.
    const goesOn = underScenarios.has(before.line) && /[^.:]$/.test(before.line) && /^\p{Ll}/u.test(line);
    const isProse =
      keyword !== undefined &&
      bullet === undefined &&
      steps.includes(keyword) &&
      !before.isStep &&
      (goesOn || (joining.includes(keyword) && !line.includes('"')));
    before = { line, isStep: keyword !== undefined && !isProse };
    if (!keyword || isProse) return [];
    const fix = /[^\S ]/.test(line.slice(0, keyword.length))
      ? 'Use an ordinary space there, not a no-break space or a tab.'
      : `Write its keyword exactly as "${keyword.trim().replace(' :', ':')}".`;
    return `${file}:${index + 1}: "${line.slice(0, 60)}" is read as a description, so it never runs. ${fix} If it is a description, begin it with another word.`;
  });
}
