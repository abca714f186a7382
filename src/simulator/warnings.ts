export type WarningKind =
  | "stack-overflow"
  | "stack-underflow"
  | "unwritten-ram"
  | "erased-flash"
  | "floating-pin"
  | "analog-pin"
  | "pin-conflict"
  | "uart-overrun"
  | "uart-timing"
  | "baud-rate"
  | "adc-timing"
  | "self-write"
  | "watchdog"
  | "not-simulated";

/** Something that a real board would punish. */
export interface Warning {
  readonly kind: WarningKind;
  readonly message: string;
  /** The instruction that was running. */
  readonly address: number;
  readonly cycle: number;
}

const MOST_OF_A_KIND = 20;

/** Keeps the first warning of each kind at each address, so that a long run cannot fill memory with them. */
export class WarningLog {
  readonly list: Warning[] = [];
  private readonly addresses = new Map<WarningKind, Set<number>>();

  constructor(private readonly listener?: (warning: Warning) => void) {}

  add(warning: Warning): void {
    const seen = this.addresses.get(warning.kind) ?? new Set();
    if (seen.has(warning.address) || seen.size >= MOST_OF_A_KIND) return;
    this.addresses.set(warning.kind, seen.add(warning.address));
    this.list.push(warning);
    this.listener?.(warning);
  }
}
