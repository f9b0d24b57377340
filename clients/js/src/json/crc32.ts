// Row n holds the remainder of each byte that n more follow, so that eight bytes are taken at a step.
const TABLE = new Int32Array(8 * 256);
for (let at = 0; at < TABLE.length; at++) {
  let crc = at < 256 ? at : TABLE[at - 256];
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1;
  TABLE[at] = crc;
}

// Encoding piece by piece takes half as long as encoding into one large new array.
const PIECE_BYTES = 16_384;

/** zlib's CRC-32 of the text's UTF-8. */
export function crc32(text: string): number {
  const encoder = new TextEncoder();
  const bytes = new Uint8Array(PIECE_BYTES);
  const view = new DataView(bytes.buffer);
  let crc = -1;
  for (let at = 0; at < text.length;) {
    // If the slice ends inside a surrogate pair, the bytes are full before that half is reached.
    const { read, written } = encoder.encodeInto(text.slice(at, at + PIECE_BYTES), bytes);
    crc = advanced(crc, view, written, TABLE);
    at += read;
  }
  return ~crc >>> 0;
}

function advanced(crc: number, view: DataView, length: number, table: Int32Array): number {
  let at = 0;
  for (; at + 8 <= length; at += 8) {
    const low = crc ^ view.getInt32(at, true);
    const high = view.getInt32(at + 4, true);
    crc =
      table[1792 + (low & 255)] ^
      table[1536 + ((low >>> 8) & 255)] ^
      table[1280 + ((low >>> 16) & 255)] ^
      table[1024 + (low >>> 24)] ^
      table[768 + (high & 255)] ^
      table[512 + ((high >>> 8) & 255)] ^
      table[256 + ((high >>> 16) & 255)] ^
      table[high >>> 24];
  }
  for (; at < length; at++) crc = table[(crc ^ view.getUint8(at)) & 255] ^ (crc >>> 8);
  return crc;
}
