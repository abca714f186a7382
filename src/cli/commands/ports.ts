import { listAdapters } from "../../port/adapters.ts";
import { EXIT } from "../exit.ts";
import type { CommonFlags } from "../options.ts";
import { print, printJson, say, table } from "../streams.ts";

export default async function ports({ json, quiet }: CommonFlags): Promise<number> {
  const adapters = await listAdapters();
  const rows = adapters.map(({ path, usbId, kind, product, serialNumber }) =>
    [path, usbId ? `USB ${usbId}` : "built in", kind, product, serialNumber].map(
      (cell) => cell?.replace(/\p{Cc}/gu, "") ?? "",
    ),
  );
  if (json) await printJson({ status: "ok", ports: adapters });
  else if (rows.length > 0) await print(`${table(rows)}\n`);
  else if (!quiet) say("no serial ports; plug an adapter in, and if it is still missing, run 'picpy doctor'");
  return EXIT.done;
}
