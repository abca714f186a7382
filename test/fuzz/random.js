/** Seeded choices, by a 32-bit counter and a mixing function. */
export class Random {
  constructor(seed) {
    this.state = Math.imul(seed, 0x2545f491) >>> 0;
  }

  below(limit) {
    this.state = (this.state + 0x9e3779b9) >>> 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return Math.floor((((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32) * limit);
  }

  between(low, high) {
    return low + this.below(high - low + 1);
  }

  chance(probability) {
    return this.below(1_000_000) < probability * 1_000_000;
  }

  pick(items) {
    return items[this.below(items.length)];
  }

  times(low, high, make) {
    return Array.from({ length: this.between(low, high) }, (_, index) => make(index));
  }

  /** The result of one of `[weight, make]`. A maker that does not apply gives nothing, and another is drawn. */
  choose(makers) {
    const total = makers.reduce((sum, [weight]) => sum + weight, 0);
    for (;;) {
      let left = (this.below(2 ** 30) / 2 ** 30) * total;
      const [, make] = makers.find(([weight]) => {
        left -= weight;
        return left < 0;
      });
      const made = make();
      if (made) return made;
    }
  }

  /** A number in the range: as often at its ends, near zero or next to a power of two as anywhere else. */
  edgy({ low, high }) {
    const uniform = () => [0, 0, 0].reduce((bits) => (bits << 32n) | BigInt(this.below(2 ** 32)), 0n);
    const sign = low < 0n && this.chance(0.5) ? -1n : 1n;
    const power = this.pick([this.between(1, 63), 7, 8, 8, 15, 16, 24, 31, 32]);
    const candidate = this.pick([
      () => this.pick([low, low + 1n, high - 1n, high]),
      () => sign * BigInt(this.below(10)),
      () => sign * ((1n << BigInt(power)) + BigInt(this.between(-1, 1))),
      () => sign * ((uniform() % (high - low + 1n)) >> BigInt(this.below(12))),
      () => high + 1n,
      () => high + 1n,
    ])();
    return candidate >= low && candidate <= high ? candidate : low + (uniform() % (high - low + 1n));
  }
}
