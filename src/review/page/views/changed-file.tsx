// A changed text download: its changed lines or rows, old beside new.
import Papa from 'papaparse';
import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { plural } from '../../../core/text.js';
import type { Line, LineChanges } from '../../../downloads/changed-lines.js';
import type { ReviewFile } from '../../wire.js';
import { get } from '../server.js';

/** The words between those that both lines begin and end with are marked. */
function marked(text: string, other: string): ComponentChildren {
  const [own = [], theirs = []] = [text, other].map((line) => line.match(/[\p{L}\p{N}.]+|./gsu) ?? []);
  const shortest = Math.min(own.length, theirs.length);
  let [start, end] = [0, 0];
  while (start < shortest && own[start] === theirs[start]) start++;
  while (start + end < shortest && own.at(-1 - end) === theirs.at(-1 - end)) end++;
  const middle = own.slice(start, own.length - end).join('');
  return [own.slice(0, start).join(''), middle && <mark>{middle}</mark>, own.slice(own.length - end).join('')];
}

function Lines({
  changes: { unit, head, lines },
  delimiter,
}: {
  changes: LineChanges;
  delimiter?: string;
}): JSX.Element {
  const cellsOf = (text: string | undefined): string[] =>
    text === undefined ? [] : unit === 'row' ? (Papa.parse<string[]>(text, { delimiter }).data[0] ?? []) : [text];
  const names = cellsOf(head ?? undefined);
  const widths = lines.flatMap(({ was, now }) => [was, now].map((line) => cellsOf(line?.text).length));
  const columns = [...Array(Math.max(1, names.length, ...widths)).keys()];
  const side = (name: string, line: Line | undefined, other: Line | undefined): JSX.Element[] => {
    const [cells, others] = [cellsOf(line?.text), cellsOf(other?.text)];
    return [
      <td key={name} class="number">
        {line?.number ?? '–'}
      </td>,
      ...columns.map((at) => (
        <td key={`${name}${at}`} class={name}>
          {marked(cells[at] ?? '', others[at] ?? '')}
        </td>
      )),
    ];
  };
  return (
    <table class={`${unit}s`}>
      <thead>
        <tr>
          <th colSpan={columns.length + 1}>Before</th>
          <th colSpan={columns.length + 1}>Now</th>
        </tr>
        {head && (
          <tr class="quiet">
            {['was', 'now'].flatMap((name) => [
              <th key={name} class="number">
                Row
              </th>,
              ...columns.map((at) =>
                names[at] ? <th key={`${name}${at}`}>{names[at]}</th> : <td key={`${name}${at}`} />,
              ),
            ])}
          </tr>
        )}
      </thead>
      <tbody>
        {lines.map(({ was, now }, at) => (
          <tr key={at}>
            {side('was', was, now)}
            {side('now', now, was)}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function ChangedFile({ file: { name, url } }: { file: ReviewFile }): JSX.Element {
  const [changes, setChanges] = useState<LineChanges | null>();
  useEffect(() => void get<LineChanges | null>(`${url}/changes`).then(setChanges, () => setChanges(null)), [url]);
  const delimiter = changes?.head ? Papa.parse(changes.head).meta.delimiter : undefined;
  return (
    <div>
      <h3>
        {name}{' '}
        <span class="quiet">
          {changes && `· ${plural(changes.lines.length, `changed ${changes.unit}`)}`}
          {changes === null && '· It differs from the earlier file, but the two cannot be shown line by line.'}
        </span>
      </h3>
      {changes && <Lines changes={changes} delimiter={delimiter} />}
    </div>
  );
}
