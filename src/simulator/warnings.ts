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
  | "part-timing"
  | "part-protocol"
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

/** Keeps the first warning of each kind for each cause, by default its address, so that a long run cannot fill memory with them. */
export class WarningLog {
  readonly list: Warning[] = [];
  private readonly causes = new Map<WarningKind, Set<number | string>>();

  constructor(private readonly listener?: (warning: Warning) => void) {}

  add(warning: Warning, cause: number | string = warning.address): void {
    const seen = this.causes.get(warning.kind) ?? new Set();
    if (seen.has(cause) || seen.size >= MOST_OF_A_KIND) return;
    this.causes.set(warning.kind, seen.add(cause));
    this.list.push(warning);
    this.listener?.(warning);
  }
}
