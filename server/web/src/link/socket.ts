// The live stream. It notices a silent link, comes back by itself, and resumes after the last entry that it got.

import type { Json } from "../kit/json";
import { language } from "../kit/language";
import { reportAttention } from "./attention";
import { Problem, campaignId, root } from "./http";

/** The server sends a heartbeat every three seconds. */
const SILENCE_MS = 7000;
const RETRY_MS = { first: 250, longest: 3000 };

type Listener = {
  /** The layouts that the page holds. */
  layouts(): string[];
  /** The state is current, and those layouts are watched. */
  greeted(send: (message: Json) => void, layouts: string[]): void;
  message(message: Json, send: (message: Json) => void): void;
  lost(): void;
  dismissed(problem: Problem): void;
};

/** `start`: The moment whose state the page holds. */
export function follow(token: string, start: { seq: number; hash: string }, listener: Listener) {
  const url = new URL(`api/v1/campaigns/${campaignId}/ws`, root).href.replace(/^http/, "ws");
  let position = { after: start.seq, hash: start.hash, has_state: true };
  let [delay, timer] = [RETRY_MS.first, 0];
  /** From its greeting until it drops. */
  let sendNow: ((message: Json) => void) | undefined;
  reportAttention(
    () => position.after,
    (seq) => (sendNow?.({ type: "seen", seq }), Boolean(sendNow)),
  );

  function connect() {
    const socket = new WebSocket(url);
    const send = (message: Json) => socket.send(JSON.stringify(message));
    let complaint: Json = {};
    let layouts: string[] = [];

    function drop(code: number = 0) {
      clearTimeout(timer);
      socket.onmessage = socket.onclose = null;
      sendNow = undefined;
      socket.close();
      // A hello that came late, as from a phone that fell asleep, is worth another try.
      const final = code >= 4400 && code < 4500 && complaint.code !== "no_hello";
      if (final) return listener.dismissed(new Problem(complaint));
      listener.lost();
      setTimeout(connect, delay * (0.5 + Math.random() / 2));
      delay = Math.min(delay * 2, RETRY_MS.longest);
    }

    function expectNews() {
      clearTimeout(timer);
      timer = setTimeout(drop, SILENCE_MS);
    }

    expectNews();
    socket.onopen = () => {
      layouts = listener.layouts();
      send({ type: "hello", token, lang: language, waiting: true, lean: true, layouts, ...position });
    };
    socket.onclose = (event) => drop(event.code);
    socket.onmessage = (event) => {
      expectNews();
      const message = JSON.parse(event.data);
      const { seq, hash } = message.entry ?? message;
      // A missed entry has no patch, so the page's state is behind until the one that follows.
      if (hash) position = { after: seq, hash, has_state: message.type === "state" || "patch" in message };
      if (message.type === "state") [delay, sendNow] = [RETRY_MS.first, send];
      if (message.type === "error") complaint = message;
      listener.message(message, send);
      if (message.type === "state") listener.greeted(send, layouts);
    };
  }

  connect();
}
