import { describe, expect, test } from "vitest";
import { clean, expectNear, refusals } from "./checks.js";
import { build, MEGAHERTZ, run, start } from "./support.js";

const BUSES = [
  ["I2C(0)", "RC3", "RC4"],
  ["I2C(0, freq=400_000)", "RC3", "RC4"],
  ['SoftI2C(Pin("B1"), Pin("A2"), freq=400_000)', "RB1", "RA2"],
];

describe.each(MEGAHERTZ)("at %i MHz", (megahertz) => {
  test.each(megahertz === 20 ? BUSES.slice(1) : [BUSES[0]])(
    "%s writes and reads a 24C256 within its timing",
    (bus, scl, sda) => {
      const source = `
bus = ${bus}
at = int(input())
print(bus.scan())
bus.writeto_mem(0x51, at, b"abc", addrsize=16)
try:
    bus.readfrom(0x51, 1)
except OSError as error:
    print(error.errno)
time.sleep_ms(5)
print(bus.writevto(0x51, (bytes([at >> 8, at + 3 & 255]), "de")))
time.sleep_ms(5)
first = bus.readfrom_mem(0x51, at, 2, addrsize=16)
rest = bytearray(4)
bus.readfrom_into(0x51, memoryview(rest)[1:])
print(first, *rest)`;
      const parts = { memory: { type: "24cxx", kilobits: 256, address: 0x51, scl, sda } };
      expect(run(source, { megahertz, parts, input: "300\n" })).toMatchObject(
        clean({ printed: ["[81]", 19, 4, "b'ab'", 0, 99, 100, 101] }),
      );
    },
  );

  test("dht_readinto reads a DHT22, and raises with none", () => {
    const source = `
data = bytearray(5)
time.sleep(1)
dht_readinto(Pin("D1"), data)
print(*data)
dht_readinto(Pin("D2"), data)`;
    const parts = {
      air: { type: "dht22", pin: "RD1", humidity: 45.6, temperature: -12.3 },
      up: { type: "resistor", pin: "RD2" },
    };
    expect(run(source, { megahertz, parts })).toMatchObject({
      printed: [1, 200, 128, 123, (1 + 200 + 128 + 123) % 256],
      error: { type: "OSError", message: "[Errno 110] ETIMEDOUT", line: 6 },
      warnings: [],
    });
  });

  test("_onewire reads a DS18B20 within its timing", () => {
    const source = `
import _onewire as wire
pin = Pin("C0", Pin.OPEN_DRAIN, Pin.PULL_UP)
def command(code):
    assert wire.reset(pin)
    wire.writebyte(pin, 0xCC)
    wire.writebyte(pin, code)
command(0x44)
while not wire.readbit(pin): time.sleep_ms(50)
command(0xBE)
data = bytes([wire.readbyte(pin) for _ in range(9)])
print(data[1] << 8 | data[0], wire.crc8(data), wire.crc8(data[:8]) == data[8])`;
    const parts = { probe: { type: "ds18b20", pin: "RC0", temperature: 21.25 } };
    expect(run(source, { megahertz, parts })).toMatchObject(clean({ printed: [21.25 * 16, 0, "True"] }));
  });
});

test.each([BUSES[0], BUSES[2]])("%s raises at the caller's line if its data line is stuck low", (bus, scl, sda) => {
  const parts = { up: { type: "resistor", pin: scl }, down: { type: "resistor", pin: sda, to: "low" } };
  const { error, printed } = run(`bus = ${bus}\nprint(bus.scan())\nbus.writeto(0x27, b"x")`, { parts });
  expect({ error, printed }).toMatchObject({ printed: ["[]"], error: { type: "OSError", line: 4 } });
});

describe.each([0, 1, 2, 3])("SPI in mode %i", (mode) => {
  const [polarity, phase] = [mode >> 1, mode & 1];
  test.each(["SPI(0, 400_000", 'SoftSPI(100_000, sck="C3", miso="C4", mosi="C5"'])("%s) exchanges bytes", (bus) => {
    const { machine, runUntil } = start(`
bus = ${bus}, polarity=${polarity}, phase=${phase})
data = bytearray(b"\\xa6\\x31")
Pin("D0", Pin.OUT, value=1)
bus.write_readinto(data, data)
bus.write(data)`);
    // A target that answers each bit with the opposite of the one before.
    const heard = [];
    const answer = () => machine.pins.drive("RC4", heard.at(-1) ? 0 : 1);
    answer();
    machine.pins.watch("RC3", (level) => {
      if (!machine.pins.level("RD0")) return;
      if ((level !== polarity) === (phase === 0)) heard.push(machine.pins.level("RC5"));
      else answer();
    });
    runUntil(5000);
    expect(Number.parseInt(heard.join(""), 2)).toBe(0xa631_0000 + (~(0xa631 >> 1) & 0xffff));
  });
});

describe("UART", () => {
  function talk(source, input) {
    const { machine, runUntil } = start(source);
    const sent = [];
    machine.uart.onByte = (byte) => sent.push(byte);
    runUntil(1000);
    machine.uart.send(Buffer.from(input, "latin1"));
    runUntil(1e6);
    return { text: Buffer.from(sent).toString("latin1"), warnings: machine.warnings };
  }

  test("keeps what comes while the program is busy, and sends any byte but no frame", () => {
    const source = `
port = UART(0, 9600)
time.sleep_ms(50)
port.write("%d waiting\\n" % port.any())
port.write(port.readline())
pair = bytearray(2)
print(port.readinto(pair), port.write(pair), port.read(3), port.read(), port.read())
raise ValueError("unheard")`;
    expect(talk(source, "hello\n\xf8\xffworld")).toEqual({
      text: "13 waiting\nhello\n\xf8\xff2 2 b'wor' b'ld' None\n",
      warnings: [],
    });
  });

  test("goes on receiving after its buffer was full, and after an overrun", () => {
    const source = `
port = UART(0, 9600, rxbuf=4, timeout=50)
time.sleep_ms(10)
state = disable_irq()
time.sleep_ms(10)
enable_irq(state)
print(port.read(4))
last = b""
while byte := port.read(1):
    last = byte
print(last)`;
    expect(talk(source, "abcdefghijklmnopqrstuvwxyz0123456789").text).toBe("b'abcd'\nb'9'\n");
  });

  test("waits for its timeout", () => {
    const chip = start('port = UART(0, timeout=20)\npin = Pin("D0", Pin.OUT, value=1)\nport.read()\npin.off()');
    const { widths } = chip.watch("RD0");
    chip.runUntil(1e5);
    expectNear(widths, 20_500, 700);
  });

  test("has no buffer if it is never read", () => {
    expect(build('UART(0).write(b"x")').size.ram).toBeLessThan(4);
  });
});

refusals([
  ["I2C(0); SPI(0)", /share the chip's one MSSP.*SoftI2C or SoftSPI/],
  ['UART(1, 9600, tx=Pin("B1"))', /sends on RC6 and receives on RC7/],
  ["UART(0, 1_000_000)", /cannot give 1000000 baud.*115200/],
  ["UART(0, 9600, 7, 0)", /8 data bits, no parity/],
  ["name = input()\nUART(0)", /input\(\) has it.*readline/],
  ["SoftSPI()", /needs to be told its pins/],
]);
