import type { Core } from "../core/core.ts";
import { Ccp } from "./ccp.ts";
import { Comparators } from "./comparators.ts";
import { Converter } from "./converter.ts";
import { Nonvolatile } from "./nonvolatile.ts";
import { PortB } from "./port-b.ts";
import { Ports } from "./ports.ts";
import { SlavePort } from "./slave-port.ts";
import { SynchronousPort } from "./synchronous-port.ts";
import { Timer0 } from "./timer0.ts";
import { Timer1 } from "./timer1.ts";
import { Timer2 } from "./timer2.ts";
import { Uart } from "./uart.ts";

/** Gives the core every peripheral that its chip has, and returns the two that lead off the chip. */
export function fitPeripherals(core: Core, eeprom: Uint8Array, onFlashChanged: () => void) {
  const ports = new Ports(core);
  const uart = new Uart(core, ports);
  const timer1 = new Timer1(core, ports);
  const timer2 = new Timer2(core);
  const converter = new Converter(core, ports);
  core.peripherals.push(
    ports,
    new Timer0(core, ports),
    timer1,
    timer2,
    new PortB(core, ports),
    new Ccp(core, { number: 1, wire: ports.wire("RC2"), timer1, timer2 }),
    new Ccp(core, { number: 2, wire: ports.wire("RC1"), timer1, timer2, trigger: () => converter.start() }),
    converter,
    uart,
    new SynchronousPort(core, ports, timer2),
    new Nonvolatile(core, eeprom, onFlashChanged),
  );
  if (core.chip.registers.has("CMCON")) core.peripherals.push(new Comparators(core, ports));
  if (core.chip.bits.has("PSPMODE")) core.peripherals.push(new SlavePort(core, ports));
  return { ports, uart };
}
