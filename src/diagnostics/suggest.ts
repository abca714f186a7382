/** Insertions, deletions, changes and swaps of neighbours needed to turn one word into the other. */
function editDistance(a: string, b: string): number {
  let beforeLast: number[] = [];
  let last = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      row[j] = Math.min(last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] === b[j - 1] ? 0 : 1));
      const swapped = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      if (swapped) row[j] = Math.min(row[j], beforeLast[j - 2] + 1);
    }
    [beforeLast, last] = [last, row];
  }
  return last[b.length];
}

const MOST_EDITS = 3;
const LONGEST_WORD = 100;

/** A hint such as "did you mean 'PORTB'?", if one of the candidates is a likely spelling of the word. */
export function didYouMean(word: string, candidates: Iterable<string>, mostEdits = MOST_EDITS): string | undefined {
  if (word.length > LONGEST_WORD) return undefined;
  const typed = word.toLowerCase();
  let allowed = Math.min(mostEdits, Math.floor(word.length / 3));
  let best: string | undefined;
  for (const candidate of candidates) {
    if (candidate === word || Math.abs(candidate.length - word.length) > allowed) continue;
    const distance = editDistance(typed, candidate.toLowerCase());
    if (distance > allowed) continue;
    best = candidate;
    allowed = distance - 1;
  }
  return best === undefined ? undefined : `did you mean '${best}'?`;
}

/** A likely spelling of the word, or else all that it could be, as in "the boards are ...". */
export function suggestOrList(word: string, candidates: readonly string[], plural: string): string {
  return didYouMean(word, candidates) ?? `${plural} are ${candidates.join(", ")}`;
}
