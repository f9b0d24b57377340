/** zlib's CRC-32 of the text's UTF-8. */
export declare function crc32(text: string): number;
