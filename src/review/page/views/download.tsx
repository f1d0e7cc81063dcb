// A downloaded file: text and tables are shown as text, images as images, and any file can be saved.

import Papa from 'papaparse';
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { ReviewFile } from '../../wire.js';
import { addressOf, request } from '../server.js';
import { Button } from './controls.js';

const MOST_ROWS = 500;

function Table({ text }: { text: string }): JSX.Element {
  const [head = [], ...rows] = Papa.parse<string[]>(text, { skipEmptyLines: true }).data;
  return (
    <table>
      <thead>
        <tr>{head.map((cell, at) => (cell ? <th key={at}>{cell}</th> : <td key={at} />))}</tr>
      </thead>
      <tbody>
        {rows.slice(0, MOST_ROWS).map((row, line) => (
          <tr key={line}>
            {row.map((cell, at) => (
              <td key={at}>{cell}</td>
            ))}
          </tr>
        ))}
        {rows.length > MOST_ROWS && (
          <tr>
            <td colSpan={head.length}>Only the first {MOST_ROWS} rows are shown.</td>
          </tr>
        )}
      </tbody>
    </table>
  );
}

export function Download({ file: { name, url, shownAs, isChanged } }: { file: ReviewFile }): JSX.Element {
  const [content, setContent] = useState<{ text?: string; remark?: string }>({});
  useEffect(() => {
    if (shownAs !== 'text' && shownAs !== 'table') return;
    request(`${url}/text`).then(
      async (response) => {
        const [text, isCut] = [await response.text(), response.headers.get('x-is-cut') === 'true'];
        setContent({ text, remark: isCut ? 'Only its start is shown.' : text ? undefined : 'It is empty.' });
      },
      ({ message }: Error) => setContent({ remark: message }),
    );
  }, [url, shownAs]);
  const { text, remark } = content;
  const [isFolded, setFolded] = useState(isChanged);
  return (
    <div class="download">
      <p>
        <b>{name}</b>{' '}
        <a href={addressOf(url)} download={name}>
          Save
        </a>{' '}
        {isFolded && <Button onPress={(): void => setFolded(false)}>Show the whole file</Button>}{' '}
        {remark && !isFolded && <span class="quiet">{remark}</span>}
      </p>
      {shownAs === 'image' && !remark && (
        <img
          src={addressOf(url)}
          alt={name}
          onError={(): void => setContent({ remark: 'It cannot be shown as an image.' })}
        />
      )}
      {text && !isFolded && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
        <div class="content" tabIndex={0}>
          {shownAs === 'table' ? <Table text={text} /> : <pre>{text}</pre>}
        </div>
      )}
    </div>
  );
}
