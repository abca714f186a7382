import { existsSync } from "node:fs";
import { PicpyError } from "../../diagnostics/errors.ts";
import { ERASED_CELL } from "../../image/image.ts";
import { readBytes, writeWhole } from "../../project/files.ts";

/**
 * Loads a file of raw cells over those of the image, and gives the function that saves them again.
 * With `keepDefaults`, a cell that the file leaves erased keeps the image's value, as it does under `flash`.
 */
export function keepEeprom(cells: Uint8Array, path: string, keepDefaults: boolean): () => void {
  const saved = existsSync(path) ? readBytes(path) : new Uint8Array();
  if (saved.length !== 0 && saved.length !== cells.length) {
    throw new PicpyError("usage", `${path} holds ${saved.length} bytes, but the EEPROM has ${cells.length}`, {
      hint: "--eeprom takes a file of raw bytes, which it makes if there is none",
    });
  }
  saved.forEach((byte, cell) => {
    if (!keepDefaults || byte !== ERASED_CELL) cells[cell] = byte;
  });
  const save = () => writeWhole(path, cells);
  // A path that cannot be written is found before the run, not after it.
  save();
  return save;
}
