// The shapes of docs/reveal.md, as far as the pages read them.

export interface Trait {
  trait: string;
  name: string;
  /** What a 1 and a 5 are like. */
  low?: string;
  high?: string;
}

export interface TraitScore extends Trait {
  /** From 1 to 5, where 5 is most human. Null where it was not measured. */
  score: number | null;
  source_name: string;
  /** To the log odds of a person. */
  contribution?: number;
}

/** One set of marks on a chart. */
export interface Series {
  name: string;
  scores: readonly TraitScore[];
}

export interface Highlight {
  /** Counts the witness's own turns, from 0. */
  turn: number;
  /** The whole message, of which `start` and `end` count code points. */
  text: string | null;
  /** Or a recording, of which they count seconds. */
  audio: string | null;
  start: number;
  end: number;
  /** Positive towards a person. */
  weight: number;
  trait_name?: string | null;
  note?: string;
}

export interface JudgeRecord {
  right: number;
  verdicts: number;
  from: "site" | "scorecard";
}

export interface Sheet {
  traits: Trait[];
  about: string[];
  given: { about: string; trait: string; value: number }[];
  open: boolean;
  others: (Trait & { about: string; mean: number; count: number })[];
}
