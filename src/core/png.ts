// Reads a PNG's size from its header.

export const SIGNATURE = Buffer.from('89504e470d0a1a0a', 'hex');

export function sizeOfPng(png: Buffer): { width: number; height: number } | null {
  return png.length > 24 && png.subarray(0, 8).equals(SIGNATURE)
    ? { width: png.readUInt32BE(16), height: png.readUInt32BE(20) }
    : null;
}
