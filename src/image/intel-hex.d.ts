declare module "intel-hex" {
  /** `data` runs from `addressOffset` to the last byte given, with FF in the gaps. */
  export function parse(text: string, bufferSize?: number, addressOffset?: number): { data: Uint8Array };
}
