/** A set of slots, as bits. */
export class SlotSet {
  /** A plain array is much quicker to make than a typed one. */
  readonly words: number[];

  constructor(size: number | number[]) {
    this.words = typeof size === "number" ? Array<number>((size + 31) >> 5).fill(0) : size.slice();
  }

  copy(): SlotSet {
    return new SlotSet(this.words);
  }

  become({ words: others }: SlotSet): void {
    for (let i = 0; i < others.length; i++) this.words[i] = others[i];
  }

  has(slot: number): boolean {
    return (this.words[slot >> 5] & (1 << slot)) !== 0;
  }

  hasAny(slots: readonly number[]): boolean {
    for (let i = 0; i < slots.length; i++) if (this.has(slots[i])) return true;
    return false;
  }

  add(slot: number): void {
    this.words[slot >> 5] |= 1 << slot;
  }

  delete(slot: number): void {
    this.words[slot >> 5] &= ~(1 << slot);
  }

  /** Gives whether it grew. */
  addAll({ words: others }: SlotSet): boolean {
    const { words } = this;
    let added = 0;
    for (let i = 0; i < words.length; i++) {
      added |= others[i] & ~words[i];
      words[i] |= others[i];
    }
    return added !== 0;
  }

  keepOnly({ words: others }: SlotSet): void {
    for (let i = 0; i < others.length; i++) this.words[i] &= others[i];
  }

  members(): number[] {
    const { words } = this;
    const slots: number[] = [];
    for (let i = 0; i < words.length; i++) {
      for (let rest = words[i]; rest !== 0; rest &= rest - 1) slots.push((i << 5) + 31 - Math.clz32(rest & -rest));
    }
    return slots;
  }
}
