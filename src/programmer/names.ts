// Apart from connect.ts, so that reading the options loads no programmer.
export const PROGRAMMER_NAMES = ["picpy", "tiny", "k150", "zeppp"] as const;

export type ProgrammerName = (typeof PROGRAMMER_NAMES)[number];
