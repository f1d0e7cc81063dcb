// A pin ties a note to a place in the picture. It is a line of the verdict's notes, so every report and ticket has it.
import type { Point } from './rect.js';

export interface Pin extends Point {
  text: string;
}

const PIN_LINE = /\n?^Pin \d+ at (\d+),(\d+)(?:: (.*))?$/gm;

export function withPins(notes: string, pins: Pin[]): string {
  const lines = pins.map(({ x, y, text }, at) => `Pin ${at + 1} at ${x},${y}${text && `: ${text}`}`);
  return [notes, ...lines].filter(Boolean).join('\n');
}

export function withoutPins(notes: string): string {
  return notes.replace(PIN_LINE, '');
}

export function pinsIn(notes: string | null): Pin[] {
  return [...(notes ?? '').matchAll(PIN_LINE)].map(([, x, y, text = '']) => ({
    x: Number(x),
    y: Number(y),
    text,
  }));
}
