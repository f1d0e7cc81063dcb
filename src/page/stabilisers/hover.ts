// While content scrolls under the mouse, nothing new is hovered, and a menu that the hover holds open stays open.
import { findAll, restyle, type Undo, undoAll, unnoticed } from '../dom.js';

const blocked: Undo = [];
const pinned: Undo = [];

/** Call it before anything scrolls. */
export function keepHover(): void {
  const hovered = blocked.length > 0 ? [] : findAll(':hover');
  if (hovered.length === 0) return;
  for (const element of hovered) {
    const { position, display, visibility, opacity, pointerEvents } = getComputedStyle(element);
    if (position === 'absolute' || position === 'fixed')
      restyle(element, { display, visibility, opacity, 'pointer-events': pointerEvents }, pinned);
  }
  restyle(document.documentElement, { 'pointer-events': 'none' }, blocked);
}

/** Only then does Chromium look for what is under a mouse that has not moved. */
function layOutAgain(): void {
  const marker = document.createElement('cabinet-verify-marker');
  marker.style.cssText = 'all:initial;position:fixed';
  unnoticed(() => {
    document.documentElement.append(marker);
    marker.getBoundingClientRect();
    marker.remove();
  });
}

/** Lets the mouse find its element again. True if that takes a frame, after which `unpinMenus` is due. */
export function allowHover(): boolean {
  const wasBlocked = blocked.length > 0;
  undoAll(blocked);
  if (wasBlocked) layOutAgain();
  return wasBlocked;
}

export function unpinMenus(): void {
  undoAll(pinned);
}
