export const hexDigits = (value: number, digits: number) => value.toString(16).toUpperCase().padStart(digits, "0");

/** As in 0x01FF. */
export const formatHex = (value: number, digits = 4) =>
  `${value < 0 ? "-" : ""}0x${hexDigits(Math.abs(value), digits)}`;
