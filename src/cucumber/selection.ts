// Asks Cucumber what its command line selects. A plugin would be told, but a project need not have one configured.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { PassThrough } from 'node:stream';
import type * as Api from '@cucumber/cucumber/api';
import { storedPath } from '../files/paths.js';
import { type Selection, UNKNOWN_SELECTION } from '../run/selection.js';
import { VIEW_VARIABLE } from '../settings/views.js';

/** Takes out the options that choose the configuration; the rest is configuration itself. */
function splitArguments(given: string[]): Api.ILoadConfigurationOptions {
  // `-bp ci` is `-b -p ci`.
  const argv = given.flatMap((word) => word.replace(/^(-[bd]+)([cp])/, '$1\0-$2').split('\0'));
  const [provided, profiles]: [string[], string[]] = [[], []];
  let file: string | undefined;
  for (let at = 0; at < argv.length; at++) {
    const argument = argv[at] ?? '';
    const [, name, attached] = /^(--config|--profile|-c|-p)(?:=|(?<!--\w+)|$)(.*)$/.exec(argument) ?? [];
    const value = name && (attached || argv[++at]);
    if (!value) provided.push(argument);
    else if (name === '-c' || name === '--config') file = value;
    else profiles.push(value);
  }
  return { file, profiles, provided };
}

function whyNothing({ paths, tagExpression, names }: Api.ISourcesCoordinates): string {
  const missing = paths.filter((path) => !/[*?{[]|^@/.test(path) && !existsSync(path.replace(/(:\d+)+$/, '')));
  if (missing.length > 0) return `there is no file or folder ${missing.join(', ')}. Give paths from the e2e folder`;
  const asked = [
    paths.join(' '),
    tagExpression && `--tags '${tagExpression}'`,
    ...names.map((name) => `--name '${name}'`),
  ];
  return asked.some(Boolean)
    ? `no scenario matches ${asked.filter(Boolean).join(' ')}`
    : 'there is no scenario under features/';
}

/** `inViews` is the count of scenarios once they are repeated for their views. */
export async function loadSelection(root: string, inViews: number | undefined): Promise<Selection> {
  if (!/cucumber(-js|\.js)$/.test(process.argv[1] ?? '')) return UNKNOWN_SELECTION;
  const { loadConfiguration, loadSources } = createRequire(import.meta.url)('@cucumber/cucumber/api') as typeof Api;
  const quiet = { stdout: new PassThrough().resume(), stderr: new PassThrough().resume(), debug: false };
  const { useConfiguration, runConfiguration } = await loadConfiguration(splitArguments(process.argv.slice(2)), quiet);
  const { plan } = await loadSources({ ...runConfiguration.sources, shard: undefined }, quiet);
  const [index = 1, count = 1] = useConfiguration.shard ? useConfiguration.shard.split('/').map(Number) : [];
  const total = plan.filter((_pickle, position) => position % count === index - 1).length;
  const outsideView =
    inViews === 0 && count === 1
      ? `the tags of the view that ${VIEW_VARIABLE} picks leave out every scenario`
      : undefined;
  return {
    // A project's plugin may filter further.
    total: inViews ?? (useConfiguration.plugin?.length ? null : total),
    shard: useConfiguration.shard ? `${index}/${count}` : null,
    parallel: useConfiguration.parallel > 1,
    places: plan.map(({ uri, location }) => `${storedPath(root, uri)}:${location.line}`),
    nothingSelected: plan.length === 0 ? whyNothing(runConfiguration.sources) : outsideView,
    printsSummary: /^(summary|progress|progress-bar|pretty)$/.test(runConfiguration.formats.stdout),
  };
}
