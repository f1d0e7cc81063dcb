// A checklist item's Markdown. It becomes elements one by one, so any HTML in it stays text.
import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import type { ComponentChildren, JSX } from 'preact';

/** A label at the start of a line, or else a whole fence, in which there are no labels. */
const LABEL_OR_FENCE = /^(Do|Expect): ?|^[ \t]*(`{3,}(?=[^`\n]*$)|~{3,}).*\n[\s\S]*?^[ \t]*\2[`~]*$/gm;

/** Only the character references are given to the parser. */
function decoded(text: string): string {
  const parse = (html: string): string =>
    new DOMParser().parseFromString(`<body>${html}`, 'text/html').body.textContent;
  return text.replace(/&#?\w+;/g, parse);
}

function tableOf({ header, rows }: Tokens.Table, key: number): JSX.Element {
  const row = (cells: Tokens.TableCell[], Cell: 'th' | 'td', at = 0): JSX.Element => (
    <tr key={at}>
      {cells.map(({ tokens, align }, column) => (
        <Cell key={column} style={{ textAlign: align ?? undefined }}>
          {drawn(tokens)}
        </Cell>
      ))}
    </tr>
  );
  return (
    <table key={key}>
      <thead>{row(header, 'th')}</thead>
      <tbody>{rows.map((cells, at) => row(cells, 'td', at))}</tbody>
    </table>
  );
}

function drawn(tokens: Token[] = []): ComponentChildren {
  return (tokens as MarkedToken[]).map((token, key) => {
    const inner = 'tokens' in token && token.tokens ? drawn(token.tokens) : null;
    switch (token.type) {
      case 'paragraph':
        return <p key={key}>{inner}</p>;
      case 'heading':
        return <h3 key={key}>{inner}</h3>;
      case 'blockquote':
        return <blockquote key={key}>{inner}</blockquote>;
      case 'strong':
        return <b key={key}>{inner}</b>;
      case 'em':
        return <i key={key}>{inner}</i>;
      case 'del':
        return <s key={key}>{inner}</s>;
      case 'codespan':
        return <code key={key}>{token.text}</code>;
      case 'code':
        return <pre key={key}>{token.text}</pre>;
      case 'table':
        return tableOf(token, key);
      case 'checkbox':
        return <span key={key}>{token.checked ? '☑' : '☐'} </span>;
      case 'hr':
        return <hr key={key} />;
      case 'br':
        return <br key={key} />;
      case 'escape':
        return token.text;
      case 'link':
        return /^https?:/.test(token.href) ? (
          <a key={key} href={token.href} target="_blank" rel="noreferrer">
            {inner}
          </a>
        ) : (
          token.raw
        );
      case 'list': {
        const items = token.items.map((item, at) => (
          <li key={at} class={item.task ? 'task' : undefined}>
            {drawn(item.tokens)}
          </li>
        ));
        return token.ordered ? (
          <ol key={key} start={Number(token.start)}>
            {items}
          </ol>
        ) : (
          <ul key={key}>{items}</ul>
        );
      }
      case 'text':
        return inner ?? decoded(token.raw);
      default:
        return token.type === 'space' ? null : (
          <span key={key} class="raw">
            {token.raw}
          </span>
        );
    }
  });
}

/** One line of Markdown without its markup. */
export function plainText(line: string): string {
  const textOf = (token: MarkedToken): string => {
    if ('tokens' in token && token.tokens) return (token.tokens as MarkedToken[]).map(textOf).join('');
    return token.type === 'text' ? decoded(token.raw) : 'text' in token ? token.text : token.raw;
  };
  return (Lexer.lexInline(line, { gfm: true }) as MarkedToken[]).map(textOf).join('');
}

/** What follows `Do:` or `Expect:` stands under that label. */
export function Markdown({ text }: { text: string }): JSX.Element {
  const labels = [...text.matchAll(LABEL_OR_FENCE)].filter(([, label]) => label);
  const sections = [undefined, ...labels]
    .map((match, at) => ({
      label: match?.[1],
      body: text.slice(match ? match.index + match[0].length : 0, labels[at]?.index),
    }))
    .filter(({ label, body }) => label || body.trim());
  return (
    <>
      {sections.map(({ label, body }, at) => (
        <div key={at}>
          {label && <h3 class="label">{label}</h3>}
          {drawn(new Lexer({ gfm: true, breaks: true }).lex(body))}
        </div>
      ))}
    </>
  );
}
