// Sweeps the thermometer and writes sweep.csv. In this folder: npx tsx sweep.ts
// With PICPY_PORT set it uses that board, whose input it cannot drive, so the last column is the room's temperature.
import { writeFile } from "node:fs/promises";
import { open } from "picpy";

const chip = await open("thermometer.py", { port: process.env.PICPY_PORT });
const rows = ["reading,converted,measured"];
try {
  for (let reading = 0; reading <= 300; reading += 20) {
    if (chip.target === "sim") chip.drive("AN0", { volts: (5 * (reading + 0.25)) / 1024 });
    const converted = await chip.call<number>("tenths_at", reading);
    const measured = await chip.call<number>("measure");
    rows.push([reading, converted, measured].join(","));
  }
} finally {
  await chip.close();
}
await writeFile("sweep.csv", `${rows.join("\n")}\n`);
console.log(`${rows.length - 1} rows from ${chip.target}`);
