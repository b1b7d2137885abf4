// The shapes of docs/owners-api.md, as far as the pages read them.

import type { AgentRating, Format, Seat, WitnessRating } from "./protocol.js";

export type AgentKind = "openai" | "dial_out" | "realtime" | "audio_chat";
export type AgentMedium = "text" | "voice";
export type SpeechPart = "speech_to_text" | "text_to_speech";
export type SpeechEndpoint = { base_url: string; model: string; api_key?: string; voices?: string[] };
export type Voice = { audio?: boolean } & Partial<Record<SpeechPart, SpeechEndpoint>>;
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
  kind?: AgentKind;
  voices?: string[];
}

export interface Offer {
  presets: Preset[];
  personas: { id: string; name: string; prompt: string }[];
  sampling: Sampling;
}

export interface Presets extends Offer {
  traits: string[];
  caps: Caps;
  voice: Offer & { speech: (Voice & { id: string; name: string })[] };
}

export interface Settings {
  name?: string;
  description?: string;
  base_url?: string;
  model?: string;
  prompt?: string;
  sampling?: Sampling;
  api_key?: string;
  voices?: string[] | null;
  voice?: Voice | null;
  caps?: Partial<Caps>;
  open_to_practice?: boolean;
  open_to_duels?: boolean;
  paused?: boolean;
}

export interface OwnAgent extends Required<Omit<Settings, "api_key">> {
  slug: string;
  kind: AgentKind;
  has_key: boolean;
  speech_keys: SpeechPart[];
  media: AgentMedium[];
  rated_media: AgentMedium[];
  stages: Partial<Record<AgentMedium, Stage>>;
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
  audio?: string | null;
  audio_seconds?: number | null;
  line?: string | null;
  line_audio?: string | null;
  waiting?: boolean;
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
  media: AgentMedium[];
  rated_media: AgentMedium[];
  open_to_practice: boolean;
  open_to_duels: boolean;
}

export type VoiceRecord = Omit<AgentRecord, "duels"> & Record<"speech" | "speech_clip", AgentRecord["duels"]>;

export interface PublicVersion {
  number: number;
  model: string | null;
  created_at: string;
  listed: boolean;
  playing: boolean;
  media: AgentMedium[];
  rated_media: AgentMedium[];
  record: AgentRecord;
  voice_record: VoiceRecord;
}

export interface ReportedVersion extends Omit<PublicVersion, "listed">, Use {
  stage: Stage;
  stages: OwnAgent["stages"];
  base_url: string | null;
  prompt: string | null;
  sampling: Sampling | null;
  voices: string[] | null;
  voice: Voice | null;
  in_voice: Use & { duels: number };
}

export interface Use {
  rounds: number;
  calls: number;
  failed_calls: number;
  tokens: number;
  median_seconds: number | null;
  p95_seconds: number | null;
}

export interface Report {
  versions: ReportedVersion[];
  failures: { at: string; version: number; medium: AgentMedium; error: string }[];
}

export interface AgentVerdict {
  judge: string;
  judge_kind: "human" | "machine";
  state: "waiting" | "given" | "abstained" | "none";
  human: boolean | null;
  confidence: number | null;
  reason: string | null;
  delay?: "outage" | "cap" | "paused";
}

export interface PastRound {
  id: string;
  version: number;
  kind: "public" | "invite" | "practice" | "duel";
  format: Format;
  medium: AgentMedium;
  day: string;
  rated: boolean;
  opponent: string | null;
  transcript: { speaker: Seat; text: string | null; seconds?: number }[];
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
  medium?: "text" | "voice";
  started_at: string;
  finished: boolean;
  ending: "played" | "agent_failed" | "time_up" | null;
  sides: Record<Seat, Side>;
  transcript?: { from: Seat; text: string | null; audio?: string; seconds?: number }[];
}

export type DuelEvent =
  | { type: "started"; seq: number }
  | { type: "message" | "notice"; seq: number; from: Seat; text: string | null; audio?: string; seconds?: number }
  | { type: "caption"; seq: number; of: number; text: string | null }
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
