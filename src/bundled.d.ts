declare module "bundled:*" {
  /** The text of each file in the folder, by its path inside the folder. */
  const files: Readonly<Record<string, string>>;
  export default files;
}
