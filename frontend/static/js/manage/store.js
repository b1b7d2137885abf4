// The agent and its report, as every part of the owner's page sees them.

/** @import { OwnAgent, Report, Settings, Trial } from "../shared/owners.js" */

import { api } from "../shared/api.js";

// A slow model may take most of a minute, and be asked twice.
const TRIAL_PATIENCE_MS = 150_000;

export class AgentStore {
  /** @type {Report | null} */
  report = null;
  /** The latest check of the playing version. @type {Trial | null} */
  trial = null;
  checking = false;
  /** When something last happened that duels and verdicts may follow. */
  stirredAt = 0;
  #changes = 0;
  /** @type {(() => void)[]} */
  #listeners = [];

  /** @param {OwnAgent} agent */
  constructor(agent) {
    this.agent = agent;
    this.path = `agents/${agent.slug}`;
  }

  /** @param {() => void} listener runs now, and at each change */
  watch(listener) {
    this.#listeners.push(listener);
    listener();
  }

  tell() {
    for (const listener of this.#listeners) listener();
  }

  async reload() {
    const before = this.#changes;
    const agent = await api("GET", this.path);
    // An answer that was on its way during a change may be from before it.
    if (before === this.#changes) this.#take(agent);
  }

  /** @param {Settings} settings */
  async change(settings) {
    this.#take(await api("PATCH", this.path, settings));
  }

  async enter() {
    this.#take(await api("POST", `${this.path}/enter`));
  }

  async retire() {
    await api("DELETE", this.path);
    this.#take({ ...this.agent, state: "retired" });
  }

  /** A refusal of the call itself, such as for checking too often, shows as a failed check. */
  async check() {
    if (this.checking) return;
    const { version } = this.agent;
    [this.checking, this.trial] = [true, null];
    this.tell();
    const trial = await this.try("check", {}).catch(({ message }) => failedTrial(message));
    await this.reload().catch(() => {});
    [this.checking, this.trial] = [false, version === this.agent.version ? trial : null];
    if (trial.ok) this.stirredAt = Date.now();
    this.tell();
  }

  /** @param {"check" | "chat"} call @param {object} body @returns {Promise<Trial>} */
  try(call, body) {
    return api("POST", `${this.path}/${call}`, body, TRIAL_PATIENCE_MS);
  }

  /** @param {OwnAgent} agent */
  #take(agent) {
    this.#changes++;
    if (agent.version !== this.agent.version) this.trial = null;
    this.agent = agent;
    this.tell();
  }
}

/** @param {string} error @returns {Trial} */
function failedTrial(error) {
  return { ok: false, error, reply: null, raw: null, reasoning: null, server_said: null, seconds: null, tokens: null, advice: [] };
}
