// Loaded into a timed process, to print what it has used.
process.on("exit", () => console.log("usage", JSON.stringify(process.resourceUsage())));
