import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { onlyAdapter } from "../../src/port/adapters.ts";
import { deviceName } from "../../src/port/device-names.ts";
import { holdersOf, serialDevices, usbIds } from "../../src/port/sysfs.ts";
import { scratch } from "../support/picpy.js";

function tree(files, links) {
  const root = scratch(files);
  for (const [link, target] of Object.entries(links)) {
    mkdirSync(dirname(join(root, link)), { recursive: true });
    symlinkSync(join(root, target), join(root, link));
  }
  return root;
}

test("the kernel's own files give the adapters, without the ports that have no hardware", () => {
  const files = {
    "usb/1-2/idVendor": "1a86\n",
    "usb/1-2/idProduct": "7523\n",
    "usb/1-2/product": "USB Serial\n",
    "usb/1-2/1-2:1.0/ttyUSB0/uevent": "",
    "platform/uevent": "",
    "class/tty/tty1/dev": "",
    "class/tty/ttyS0/type": "4\n",
    "class/tty/ttyS1/type": "0\n",
  };
  const root = tree(files, {
    "class/tty/ttyUSB0/device": "usb/1-2/1-2:1.0/ttyUSB0",
    "class/tty/ttyS0/device": "platform",
    "class/tty/ttyS1/device": "platform",
    "usb/1-2/1-2:1.0/ttyUSB0/driver": "drivers/ch341-uart",
    "bus/usb/devices/1-2": "usb/1-2",
    "bus/usb/devices/1-2:1.0": "usb/1-2/1-2:1.0",
  });
  expect(serialDevices(root)).toMatchObject([
    { path: "/dev/ttyS0", usbId: null },
    { path: "/dev/ttyUSB0", usbId: "1a86:7523", product: "USB Serial", driver: "ch341-uart" },
  ]);
  expect(usbIds(root)).toEqual(["1a86:7523"]);
  expect(serialDevices(join(root, "missing"))).toEqual([]);
});

test("the process that holds a device is named", () => {
  const root = tree(
    { tty: "", other: "", "7/comm": "minicom\n", "8/comm": "sh\n" },
    { "7/fd/3": "tty", "8/fd/3": "other", link: "tty" },
  );
  expect(holdersOf(join(root, "link"), root)).toEqual(["minicom (process 7)"]);
});

test("only a single USB adapter is chosen", () => {
  const [builtIn, first, second] = [null, "1a86:7523", "067b:2303"].map((usbId, index) => ({
    path: `port${index}`,
    usbId,
  }));
  expect(onlyAdapter([builtIn, first])).toBe(first);
  expect(onlyAdapter([first, second], first.path)).toBe(second);
  expect(() => onlyAdapter([builtIn])).toThrow("no USB adapter");
  expect(() => onlyAdapter([first, second])).toThrow("several adapters: port1, port2");
});

test.each([
  ["win32", "com3", "COM3"],
  ["win32", "COM12:", "COM12"],
  ["win32", "\\\\.\\COM12", "COM12"],
  ["darwin", "/dev/tty.usbserial-10", "/dev/cu.usbserial-10"],
  ["linux", "/dev/tty.usbserial-10", "/dev/tty.usbserial-10"],
  ["linux", "com3", "com3"],
])("on %s, %s is opened as %s", (platform, given, name) => {
  expect(deviceName(given, platform)).toBe(name);
});
