// The results as JUnit XML, in pytest's dialect, with one suite for each target.
import type { SuiteResult, TestFailure, TestResult } from "./results.ts";

/** XML cannot hold some characters in any form, so those are spelt out, as pytest does. */
function escaped(text: string): string {
  const spelt = (character: string) => `#x${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;
  return text
    .replace(/[^\t\n\r -\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu, spelt)
    .replace(/[&<>"\r]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function element(name: string, attributes: Record<string, string | number | null>, content = ""): string {
  const inAttribute = (value: string | number) =>
    escaped(String(value)).replace(/[\t\n]/g, (c) => `&#${c.charCodeAt(0)};`);
  const pairs = Object.entries(attributes).map(([key, value]) =>
    value === null ? "" : ` ${key}="${inAttribute(value)}"`,
  );
  return content ? `<${name}${pairs.join("")}>${content}</${name}>` : `<${name}${pairs.join("")}/>`;
}

export function headline({ type, message, assertion }: TestFailure): string {
  const said = /^[A-Z]/.test(type) ? [type, message].filter(Boolean).join(": ") : message;
  return assertion && !message ? assertion : said;
}

function details(error: TestFailure): string {
  const place = error.file && `${[error.file, error.line].filter(Boolean).join(":")}: ${error.type}`;
  return [...new Set([headline(error), error.assertion, error.hint, place])].filter(Boolean).join("\n");
}

function testCase({ file, name, line, target, outcome, error, reason, output, seconds, cycles }: TestResult): string {
  const properties = Object.entries({ target, cycles }).filter(([, value]) => value !== null);
  const parts = [
    element("properties", {}, properties.map(([key, value]) => element("property", { name: key, value })).join("")),
  ];
  if (outcome === "skipped" || outcome === "xfailed")
    parts.push(
      element("skipped", { type: outcome === "skipped" ? "pytest.skip" : "pytest.xfail", message: reason ?? "" }),
    );
  else if (error) {
    const attributes = { type: error.type, message: headline(error) };
    parts.push(element(outcome === "error" ? "error" : "failure", attributes, escaped(details(error))));
  }
  if (output) parts.push(element("system-out", {}, escaped(output)));
  const [, classes = "", own] = /^((?:\w+::)*)(.*)$/s.exec(name) ?? [];
  const classname = [file.replace(/\.py$/, "").replaceAll("/", "."), ...classes.split("::")].filter(Boolean).join(".");
  return element("testcase", { classname, name: own || file, file, line, time: seconds.toFixed(6) }, parts.join(""));
}

function totals(tests: readonly TestResult[]) {
  const count = (...outcomes: string[]) => tests.filter(({ outcome }) => outcomes.includes(outcome)).length;
  return {
    tests: tests.length,
    failures: count("failed"),
    errors: count("error"),
    skipped: count("skipped", "xfailed"),
  };
}

export function writeJunit({ targets, tests, seconds }: SuiteResult): string {
  const time = seconds.toFixed(3);
  const suites = targets.map(({ name }) => {
    const own = tests.filter(({ target }) => target === name);
    return element(
      "testsuite",
      { name, ...totals(own), time },
      `\n${own.map((test) => `${testCase(test)}\n`).join("")}`,
    );
  });
  const root = element("testsuites", { name: "picpy", ...totals(tests), time }, `\n${suites.join("\n")}\n`);
  return `<?xml version="1.0" encoding="utf-8"?>\n${root}\n`;
}
