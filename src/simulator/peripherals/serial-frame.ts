/** The levels of a serial line through one character, start bit lowest. The line is high before and after. */
export interface Frame {
  readonly bits: number;
  readonly length: number;
  readonly bitCycles: number;
}

export interface Character {
  readonly value: number;
  /** Whether the line was low where the stop bit belongs. */
  readonly framingError: boolean;
}

export function frameOf(value: number, dataBits: number, bitCycles: number): Frame {
  return { bits: (value | (1 << dataBits)) << 1, length: dataBits + 2, bitCycles };
}

export const bitOf = (frame: Frame, index: number) => (index >= frame.length ? 1 : (frame.bits >> index) & 1);

/** What a receiver makes of a frame by sampling it in the middle of each of its own bit times. */
export function receive(frame: Frame, dataBits: number, bitCycles: number): Character[] {
  const ratio = bitCycles / frame.bitCycles;
  const characters: Character[] = [];
  for (let edge = 0; edge < frame.length; edge++) {
    const sample = (bit: number) => bitOf(frame, Math.floor(edge + (bit + 0.5) * ratio));
    const falls = bitOf(frame, edge) === 0 && (edge === 0 || bitOf(frame, edge - 1) === 1);
    if (!falls || sample(0) === 1) continue;
    let value = 0;
    for (let bit = 0; bit < dataBits; bit++) value |= sample(bit + 1) << bit;
    characters.push({ value, framingError: sample(dataBits + 1) === 0 });
    edge = Math.floor(edge + (dataBits + 1.5) * ratio);
  }
  return characters;
}
