import { keeps, type Maker, type Rule } from "./circuit.ts";

const TRIGGER: Rule = { what: "the trigger pulse", least: 10 };
const REST: Rule = { what: "the time from one measurement to the next", least: 60_000 };
/** Eight cycles at 40 kHz. */
const BURST = 200;
/** There and back, in air at 20 °C. */
const MICROSECONDS_PER_CM = 58.2;
const [NEAREST_CM, FARTHEST_CM] = [2, 400];
const NO_ECHO = 38_000;

/** An ultrasonic distance sensor. */
export const hcSr04: Maker<"hc-sr04"> = (circuit, part) => {
  const [trigger, echo] = [circuit.lead(part.trigger), circuit.lead(part.echo)];
  const play = circuit.player();
  let { level } = trigger.wire;
  let [roseAt, roseFromLow] = [0, false];
  let measuredAt = -Infinity;
  let measurements = 0;
  let measuring = false;

  function* measure(): Generator<number> {
    measuring = true;
    measurements++;
    yield BURST;
    echo.drive(1);
    yield part.distance > FARTHEST_CM ? NO_ECHO : Math.max(part.distance, NEAREST_CM) * MICROSECONDS_PER_CM;
    echo.drive(0);
    measuring = false;
  }

  echo.drive(0);
  circuit.watch([trigger], () => {
    const { now } = circuit;
    const [before, width] = [level, now - roseAt];
    level = trigger.wire.level;
    if (level === 1 && before !== 1) [roseAt, roseFromLow] = [now, before === 0];
    if (before !== 1 || level === 1) return;
    // A pin that is made an output before it is cleared may be high for a moment, which is no fault.
    if (!(roseFromLow ? circuit.check(TRIGGER, width) : keeps(TRIGGER, width))) return;
    circuit.check(REST, now - measuredAt);
    measuredAt = now;
    if (!measuring) play(measure());
  });
  return { read: () => ({ measurements }) };
};
