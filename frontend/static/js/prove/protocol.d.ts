// What docs/prove.md adds to a round's frames.

import type * as shared from "../shared/protocol.js";

declare module "../shared/protocol.js" {
  interface Started {
    questions?: number;
  }
}

export interface Question {
  type: "question";
  seq: number;
  number: number;
  at: string;
  answer_by: string;
}

export type Command = shared.Command | { type: "finish"; id: string };
export type RoundEvent = shared.RoundEvent | Question;
export type RoundFrame = shared.RoundFrame | Question;
