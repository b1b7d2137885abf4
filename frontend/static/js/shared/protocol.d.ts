// The shapes of docs/protocol.md, as far as the pages read them.

import type { Highlight, JudgeRecord, TraitScore } from "./traits.js";

export type Format = "two_party" | "three_party";
export type Medium = "text" | "voice";
export type RoundKind = "public" | "invite" | "practice";
export type Role = "judge" | "witness";
export type Seat = "A" | "B";
export type Truth = Record<string, "human" | "machine">;

export interface Ticket {
  id: string;
  state: "waiting" | "alone" | "matched";
  round: string | null;
  kind: RoundKind;
  format: Format;
  medium?: Medium;
  created_at: string;
  note: "agents_busy" | "in_round" | "voice_loading" | "voice_failed" | null;
  invite?: string;
}

export interface TicketRequest {
  format?: Format;
  medium?: Medium;
  invite?: true | string;
  role?: Role;
  practice?: true;
  again?: string;
  agent?: string;
}

export interface Me {
  name: string;
  guest: boolean;
  tickets: Ticket[];
  rounds: { id: string; format: Format; kind: RoundKind }[];
}

export interface Agent {
  slug: string;
  name: string;
  state: "ready" | "loading" | "failed";
  detail: string | null;
  progress: number | null;
}

export interface Practice {
  best: string | null;
  agents: Agent[];
}

export interface Say {
  type: "say";
  id: string;
  text: string;
  to?: Seat;
}

/** Stands for a turn in the outbox. Its sound is kept apart. */
export interface Speak {
  type: "speak";
  id: string;
  to?: Seat;
  isWhole?: boolean;
}

export interface VoiceSite {
  state: "missing" | "idle" | "loading" | "ready" | "failed";
  detail: string | null;
  progress: number | null;
  captions: boolean;
  turn_seconds: number;
  grace_seconds: number;
  kept_days: number;
}

export type Command =
  | Say
  | Speak
  | { type: "verdict"; id: string; human?: boolean; pick?: Seat; confidence: number; reason?: string }
  | { type: "leave"; id: string };

export interface Typing {
  who: string[];
  from: string;
  until: string;
}

export interface Started {
  type: "started";
  seq: number;
  format: Format;
  role: Role;
  at: string;
  ends_at: string;
  opens: boolean;
  kind: RoundKind;
  medium?: Medium;
  captions?: boolean;
  turn_seconds?: number;
  agent?: string;
  typing?: Typing;
}

export interface Revealed {
  type: "revealed";
  seq: number;
  truth: Truth;
  correct?: boolean;
  agent: string | null;
  rated: boolean;
}

export type RoundEvent =
  | Started
  | { type: "message"; seq: number; from: string; text: string | null; id?: string; to?: Seat | null; typing?: Typing; audio?: string; seconds?: number }
  | { type: "caption"; seq: number; of: number; text: string | null }
  | { type: "notice"; seq: number; text: string }
  | { type: "verdict_open"; seq: number; closes_at: string }
  | Revealed
  | { type: "ended"; seq: number; reason: string };

export interface Refusal {
  type: "error";
  id: string | null;
  code: string;
  message: string;
}

export type RoundFrame = RoundEvent | Refusal | { type: "ack"; id: string } | { type: "pong"; now: string; latest: number };

export type PlayerFrame = ({ type: "me" } & Me) | { type: "round"; id: string } | { type: "board" } | { type: "pong"; now: string };

export interface OtherVerdict {
  judge: string;
  judge_kind: "human" | "machine";
  about: string;
  state: "waiting" | "given" | "abstained" | "none";
  waiting_for: "partner" | "worker" | null;
  human: boolean | null;
  confidence: number | null;
  p_human: number | null;
  reason: string | null;
  /** The rest are an AI judge's. */
  slug?: string | null;
  delay?: "outage" | "cap" | "paused" | null;
  record?: JudgeRecord | null;
  traits?: TraitScore[];
  highlights?: Highlight[];
  /** It was given more of an item than the viewer was. */
  saw_more?: boolean;
}

export interface Result {
  format: Format;
  role: Role;
  seat: Seat | null;
  rated: boolean;
  unrated_because: string | null;
  agent: { slug: string; name: string } | null;
  verdict: { human?: boolean; pick?: Seat; confidence: number; reason: string | null; correct: boolean } | null;
  verdicts: OtherVerdict[];
  transcript?: { text: string | null; audio?: string }[];
}

interface Rating {
  low: number;
  high: number;
  verdicts: number;
  provisional: boolean;
}

export interface WitnessRating extends Rating {
  pass_rate: number;
  passed: number;
}

export interface AgentRating extends WitnessRating {
  rank: number | null;
  name: string;
  /** Null for a source of recorded answers that is no registered agent. */
  slug: string | null;
  owner: string | null;
  self_run: boolean;
  private?: boolean;
}

export interface JudgeRating extends Rating {
  rank: number;
  name: string;
  kind: "human" | "machine";
  accuracy: number;
  correct: number;
  you: boolean;
}

export interface Board {
  format: Format;
  medium?: "text" | "voice";
  verdicts: number;
  people: WitnessRating | null;
  agents: AgentRating[];
  judges: JudgeRating[];
  you: JudgeRating | null;
}
