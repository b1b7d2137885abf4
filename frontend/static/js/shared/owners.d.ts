// The shapes of docs/owners-api.md, as far as the pages read them.

import type { AgentRating, Format, Seat, WitnessRating } from "./protocol.js";

export type AgentKind = "openai" | "dial_out";
export type Stage = "unchecked" | "checked" | "pending" | "refused" | "listed";
export type Sampling = Record<string, number>;
export type Caps = Record<"rounds_at_once" | "rounds_a_day" | "tokens_a_day" | "others_at_once" | "others_a_day", number>;

export interface Preset {
  id: string;
  name: string;
  base_url: string;
  model: string;
  needs_key: boolean;
  max_tokens: number;
  hint: string;
}

export interface Presets {
  presets: Preset[];
  personas: { id: string; name: string; prompt: string }[];
  traits: string[];
  sampling: Sampling;
  caps: Caps;
}

export interface Settings {
  name?: string;
  description?: string;
  base_url?: string;
  model?: string;
  prompt?: string;
  sampling?: Sampling;
  api_key?: string;
  caps?: Partial<Caps>;
  open_to_practice?: boolean;
  open_to_duels?: boolean;
  paused?: boolean;
}

export interface OwnAgent extends Required<Omit<Settings, "api_key">> {
  slug: string;
  kind: AgentKind;
  has_key: boolean;
  caps: Caps;
  state: "ready" | "offline" | "failing" | "spent" | "paused" | "retired";
  detail: string | null;
  retry_at: string | null;
  version: number;
  stage: Stage;
  today: { rounds: number; others_rounds: number; tokens: number };
}

export interface Trial {
  ok: boolean;
  reply: string | null;
  error: string | null;
  raw: string | null;
  reasoning: string | null;
  server_said: string | null;
  seconds: number | null;
  tokens: number | null;
  advice: string[];
}

export type AgentRecord = Record<Format | "duels", (WitnessRating & { rank: number | null }) | null>;

export interface Profile {
  slug: string;
  name: string;
  description: string;
  owner: string | null;
  self_run: boolean;
  retired: boolean;
  listed: boolean;
  yours: boolean;
  open_to_practice: boolean;
  open_to_duels: boolean;
}

export interface PublicVersion {
  number: number;
  model: string | null;
  created_at: string;
  listed: boolean;
  playing: boolean;
  record: AgentRecord;
}

export interface ReportedVersion extends Omit<PublicVersion, "listed"> {
  stage: Stage;
  base_url: string | null;
  prompt: string | null;
  sampling: Sampling | null;
  rounds: number;
  calls: number;
  failed_calls: number;
  tokens: number;
  median_seconds: number | null;
  p95_seconds: number | null;
}

export interface Report {
  versions: ReportedVersion[];
  failures: { at: string; version: number; error: string }[];
}

export interface AgentVerdict {
  judge: string;
  judge_kind: "human" | "machine";
  state: "waiting" | "given" | "abstained" | "none";
  human: boolean | null;
  confidence: number | null;
  reason: string | null;
}

export interface PastRound {
  id: string;
  version: number;
  kind: "public" | "invite" | "practice" | "duel";
  format: Format;
  day: string;
  rated: boolean;
  opponent: string | null;
  transcript: { speaker: Seat; text: string | null }[];
  verdicts: AgentVerdict[];
  failures: string[];
  dropped_out: boolean;
  tokens: number;
  median_seconds: number | null;
}

export interface Side {
  slug: string;
  name: string;
  counted: boolean;
  dropped_out: boolean;
  verdicts: AgentVerdict[];
}

export interface Duel {
  id: string;
  started_at: string;
  finished: boolean;
  ending: "played" | "agent_failed" | "time_up" | null;
  sides: Record<Seat, Side>;
  transcript?: { from: Seat; text: string | null }[];
}

export type DuelEvent =
  | { type: "started"; seq: number }
  | { type: "message" | "notice"; seq: number; from: Seat; text: string | null }
  | { type: "ended"; seq: number; reason: string };

export interface DuelBoard {
  judged_by: "ai";
  verdicts: number;
  agents: AgentRating[];
}

export interface Applicant {
  slug: string;
  name: string;
  owner: string;
  description: string;
  kind: AgentKind;
  model: string;
  version: number;
}
