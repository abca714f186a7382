/** Something that happens at a set time. Times are in cycles, and may fall inside one. */
export class Alarm {
  time = Infinity;
  /** Breaks ties, so that alarms of one time ring in the order they were set. */
  order = 0;
  /** Its place in the clock's heap, or -1. */
  index = -1;

  constructor(
    private readonly clock: Clock,
    readonly ring: () => void,
  ) {}

  get pending(): boolean {
    return this.index >= 0;
  }

  /** Infinity means never. */
  set(time: number): void {
    if (time === this.time) return;
    this.cancel();
    if (time !== Infinity) this.clock.insert(this, time);
  }

  cancel(): void {
    if (this.index >= 0) this.clock.remove(this);
  }
}

const ringsBefore = (a: Alarm, b: Alarm) => a.time < b.time || (a.time === b.time && a.order < b.order);

/** Simulated time, and the alarms that wait for it. Nothing else is looked at between instructions. */
export class Clock {
  /** The start of the instruction that is running or comes next. */
  cycles = 0;
  /** No instruction may start at or after this time before the alarms have been looked at. */
  deadline = 0;
  executing = false;
  private ringingAt = -1;
  private alarmsSet = 0;
  private readonly heap: Alarm[] = [];

  /** When a change takes effect: at its alarm's own time, or at the end of the cycle in which it is written. */
  get now(): number {
    if (this.executing) return this.cycles + 1;
    return this.ringingAt >= 0 ? this.ringingAt : this.cycles;
  }

  /** The time whose state a read sees. */
  get visible(): number {
    return this.executing ? this.cycles : this.now;
  }

  get nextAlarm(): number {
    return this.heap.length > 0 ? this.heap[0].time : Infinity;
  }

  alarm(ring: () => void): Alarm {
    return new Alarm(this, ring);
  }

  /** Ends the current run of instructions. */
  breakOff(): void {
    this.deadline = 0;
  }

  ringDue(): void {
    while (this.nextAlarm <= this.cycles) {
      const alarm = this.heap[0];
      this.ringingAt = alarm.time;
      this.remove(alarm);
      alarm.ring();
    }
    this.ringingAt = -1;
  }

  insert(alarm: Alarm, time: number): void {
    alarm.time = time;
    alarm.order = this.alarmsSet++;
    this.heap.push(alarm);
    this.settle(alarm, this.heap.length - 1);
    if (time < this.deadline) this.deadline = time;
  }

  remove(alarm: Alarm): void {
    const last = this.heap.pop();
    if (last && last !== alarm) this.settle(last, alarm.index);
    alarm.index = -1;
    alarm.time = Infinity;
  }

  /** Moves an alarm from a free place in the heap up or down to where it belongs. */
  private settle(alarm: Alarm, from: number): void {
    const { heap } = this;
    let index = from;
    for (;;) {
      let other = (index - 1) >> 1;
      if (index === 0 || !ringsBefore(alarm, heap[other])) {
        other = 2 * index + 1;
        if (other + 1 < heap.length && ringsBefore(heap[other + 1], heap[other])) other++;
        if (other >= heap.length || !ringsBefore(heap[other], alarm)) break;
      }
      heap[index] = heap[other];
      heap[index].index = index;
      index = other;
    }
    heap[index] = alarm;
    alarm.index = index;
  }
}
