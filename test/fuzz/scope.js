import { rangeOfType, signed, unsigned } from "./ranges.js";

/** Statements that one run may execute, roughly. */
const WORK_LIMIT = 600;

/** What the code being generated can see. A block's copy has its own lists, so what it defines ends with it. */
export class Scope {
  variables = [];
  flags = [];
  lists = [];
  families = [];
  functions = [];
  /** The function being written: its results, the globals that it assigns and the work that it does. */
  owner = { results: undefined, globals: new Set(), work: 0 };
  /** How many times the code here may run for each call of its function. */
  passes = 1;
  level = 0;
  inLoop = false;
  names = { count: 0 };

  constructor(random, profile) {
    this.random = random;
    this.profile = profile;
  }

  inner(changes = {}) {
    const copies = { variables: [...this.variables], flags: [...this.flags], lists: [...this.lists] };
    return Object.assign(new Scope(), this, copies, { level: this.level + 1 }, changes);
  }

  fresh(prefix) {
    return `${prefix}${this.names.count++}`;
  }

  risks(times = 1) {
    return this.random.chance(times * this.profile.risk);
  }

  affords(work) {
    return this.passes * work <= WORK_LIMIT;
  }

  spend(work) {
    this.owner.work += this.passes * work;
  }

  /** What a new variable, item or result holds: a declared `type`, or a range that every store keeps to. */
  newKind() {
    const { random, profile } = this;
    const bits = random.pick(profile.widths);
    const isSigned = random.chance(profile.signedShare);
    if (random.chance(profile.declaredShare)) return declaredKind(`${isSigned ? "i" : "u"}${bits}`);
    return { ...(isSigned ? signed : unsigned)(bits), proved: false };
  }

  /** A variable to assign to, if there is one that passes the test. */
  target(test = () => true) {
    return this.assigning(this.random.pick(this.variables.filter((each) => !each.isReadOnly && test(each))));
  }

  assigning(variable) {
    if (variable?.isGlobal) this.owner.globals.add(variable.name);
    return variable;
  }
}

export const declaredKind = (type) => ({ ...rangeOfType(type), type, proved: true });
export const annotation = ({ type }) => (type ? `: ${type}` : "");
