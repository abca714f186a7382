import { BYTES_PER_KILOBIT } from "../../chip/part-types.ts";
import { keeps, type Maker, type Rule } from "./circuit.ts";
import { attachI2cTarget, FAST_MODE } from "./i2c-target.ts";

const WRITE_CYCLE: Rule = { what: "the wait after a write", least: 5000 };
const PAGE_BYTES = { 1: 8, 2: 8, 4: 16, 8: 16, 16: 16, 32: 32, 64: 32, 128: 64, 256: 64, 512: 128 } as const;
/** Up to this size a part takes one address byte, and the rest of the address from its place on the bus. */
const LARGEST_SHORT_ADDRESSED = 16;
const ERASED = 0xff;

/** A serial EEPROM, from the 24C01 to the 24C512. */
export const eeprom24cxx: Maker<"24cxx"> = (circuit, part) => {
  const cells = new Uint8Array(part.kilobits * BYTES_PER_KILOBIT);
  const pageBytes = PAGE_BYTES[part.kilobits];
  const addressBytes = part.kilobits > LARGEST_SHORT_ADDRESSED ? 2 : 1;
  const blockBits = addressBytes === 1 ? (cells.length - 1) >> 8 : 0;
  const pending = new Map<number, number>();
  let pointer = 0;
  let partAddress = 0;
  let received = 0;
  let wroteAt = -Infinity;
  let waited = Infinity;

  attachI2cTarget(circuit, part, FAST_MODE, {
    owns: (address) => (address | blockBits) === (part.address | blockBits),
    select(address) {
      [partAddress, received, waited] = [address & blockBits, 0, circuit.now - wroteAt];
      return keeps(WRITE_CYCLE, waited);
    },
    // Asking until it answers is the data sheet's own way to wait, so only going on regardless is a fault.
    unheard: () => circuit.check(WRITE_CYCLE, waited),
    write(byte) {
      if (received++ < addressBytes) {
        partAddress = (partAddress << 8) | byte;
        if (received === addressBytes) pointer = partAddress % cells.length;
        return;
      }
      const page = pointer - (pointer % pageBytes);
      if (pointer === page && pending.size > 0) {
        circuit.complain(`a write passes the end of a page of ${pageBytes} bytes, and goes on at that page's start`);
      }
      pending.set(pointer, byte);
      pointer = page + ((pointer + 1) % pageBytes);
    },
    read() {
      const byte = cells[pointer];
      pointer = (pointer + 1) % cells.length;
      return byte;
    },
    end(stopped) {
      if (pending.size === 0) return;
      if (stopped) {
        for (const [address, byte] of pending) cells[address] = byte;
        wroteAt = circuit.now;
      } else circuit.complain("a write ends with a start in place of a stop, so nothing is stored");
      pending.clear();
    },
  });
  return {
    changed({ bytes }) {
      if (bytes) cells.fill(ERASED).set(bytes);
    },
    read: () => ({ bytes: [...cells.subarray(0, cells.findLastIndex((byte) => byte !== ERASED) + 1)] }),
  };
};
