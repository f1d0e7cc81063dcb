// Writes every colour in one way, whichever colour space the page's styles use.

const COLOUR = /\b(?:rgba?|(?:ok)?lch|(?:ok)?lab|color)\([^()]*\)/g;
const known = new Map<string, string>();

function channelsOf(colour: string): number[] {
  if (colour.startsWith('rgb')) {
    const [red = 0, green = 0, blue = 0, alpha = 1] = colour.match(/[\d.]+/g)?.map(Number) ?? [];
    return [red, green, blue, alpha * 255];
  }
  const pen = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  if (!pen) return [];
  pen.fillStyle = colour;
  pen.fillRect(0, 0, 1, 1);
  return [...pen.getImageData(0, 0, 1, 1).data];
}

function hexOf(colour: string): string {
  const digits = channelsOf(colour).map((channel) => Math.round(channel).toString(16).padStart(2, '0'));
  return `#${digits.join('')}`.replace(/^(#.{6})ff$/, '$1');
}

/** `#rrggbb`, with two more digits for a colour that is not opaque. */
export function withHexColours(css: string): string {
  return css.replace(COLOUR, (colour) => {
    if (!known.has(colour)) known.set(colour, hexOf(colour));
    return known.get(colour) ?? colour;
  });
}
