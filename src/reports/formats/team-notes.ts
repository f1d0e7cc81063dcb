// The team's own Markdown, for the top of the sign-off page. Any HTML in it stays text, and it loads nothing.
import { Marked, type Tokens } from 'marked';
import { inert } from '../../terminal/style.js';
import { escapeXml, Markup } from './escape.js';

export function notesHtml(markdown: string): Markup {
  const marked = new Marked({ gfm: true });
  const tokens = marked.lexer(inert(markdown));
  const top = Math.min(...tokens.flatMap((token) => (token.type === 'heading' ? token.depth : [])), 6);
  marked.use({
    renderer: {
      html: ({ text, block }: Tokens.HTML | Tokens.Tag): string =>
        /^<!--[\s\S]*-->\s*$/.test(text) ? '' : block ? `<p>${escapeXml(text)}</p>` : escapeXml(text),
      // After a tag such as <pre>, marked leaves text unescaped.
      text: (token: Tokens.Text | Tokens.Escape): string | false =>
        'escaped' in token && token.escaped ? escapeXml(token.raw) : false,
      image: ({ text }: Tokens.Image): string => escapeXml(text),
      checkbox: ({ checked }: Tokens.Checkbox): string => (checked ? '☑ ' : '☐ '),
      link({ href, tokens: inner }: Tokens.Link): string | false {
        return /^(https?|mailto):/i.test(href) ? false : this.parser.parseInline(inner);
      },
      // The page's own title is the only heading of the first level.
      heading({ depth, tokens: inner }: Tokens.Heading): string {
        const level = Math.min(6, Math.max(2, depth - top + 2));
        return `<h${level}>${this.parser.parseInline(inner)}</h${level}>`;
      },
    },
  });
  return new Markup(marked.parser(tokens));
}
