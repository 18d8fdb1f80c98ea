import { reserve } from "../memory/reserve";
import { View } from "../memory/view";

const POLYNOMIAL: u32 = 0xedb88320;

/** The CRC-32 of zip and PNG, continued from the checksum of the bytes before (0 at the start). */
export function crc32(previous: u32, bytes: View<u8>, count: i32): u32 {
  const table = reserve<u32>(256);
  for (let byte = 0; byte < 256; byte++) {
    let remainder = <u32>byte;
    for (let bit = 0; bit < 8; bit++) remainder = (remainder >> 1) ^ (remainder & 1 ? POLYNOMIAL : 0);
    table[byte] = remainder;
  }
  let crc = ~previous;
  for (let i = 0; i < count; i++) crc = table[(crc ^ bytes[i]) & 0xff] ^ (crc >> 8);
  return ~crc;
}
