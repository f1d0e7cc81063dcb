// A checklist item's Markdown. It becomes elements one by one, so any HTML in it stays text.
import { Lexer, type MarkedToken, type Token } from 'marked';
import type { ComponentChildren, JSX } from 'preact';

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
      case 'code':
        return <code key={key}>{token.text}</code>;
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
        const items = token.items.map((item, at) => <li key={at}>{drawn(item.tokens)}</li>);
        return token.ordered ? (
          <ol key={key} start={Number(token.start)}>
            {items}
          </ol>
        ) : (
          <ul key={key}>{items}</ul>
        );
      }
      case 'text':
        return inner ?? token.raw;
      default:
        return token.type === 'space' ? null : (
          <span key={key} class="raw">
            {token.raw}
          </span>
        );
    }
  });
}

/** What follows `Do:` or `Expect:` stands under that label. */
export function Markdown({ text }: { text: string }): JSX.Element {
  const sections = text
    .split(/^(?=(?:Do|Expect):)/m)
    .map((section) => /^(?:(Do|Expect): ?)?(.*)$/s.exec(section) ?? []);
  return (
    <>
      {sections.map(([, label, body = ''], at) => (
        <div key={at}>
          {label && <h3 class="label">{label}</h3>}
          {drawn(new Lexer({ gfm: true, breaks: true }).lex(body))}
        </div>
      ))}
    </>
  );
}
