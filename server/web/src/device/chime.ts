// A few notes and a buzz, each of which the device's owner can turn off.

import { device } from "../kit/storage";

export type Call = "whisper" | "move" | "ruling";

/** In hertz. Each call has its own, so that it can be told without looking. */
const TUNES: Record<Call, number[]> = { whisper: [988, 784], move: [587, 784, 988], ruling: [659, 659] };
const BUZZES_MS: Record<Call, number[]> = { whisper: [60, 80, 60], move: [200], ruling: [120, 80, 120] };
const [NOTE_APART, NOTE_LENGTH] = [0.13, 0.6];

let audio: AudioContext | undefined;

export const wantsChime = (): boolean => device.get("chime") ?? true;
export const wantsVibration = (): boolean => device.get("vibration") ?? true;
export const canVibrate = "vibrate" in navigator;

/** A browser makes no sound until it is asked for one within a tap, and iOS asks again after a phone call. */
export function wakeSound() {
  if (!wantsChime() || !("AudioContext" in window) || audio?.state === "running") return;
  audio ??= new AudioContext();
  return audio.resume().catch(() => {});
}

export function chime(call: Call) {
  // Notes given to a sleeping context would all ring at the next tap.
  if (!wantsChime() || audio?.state !== "running") return;
  for (const [rank, pitch] of TUNES[call].entries()) {
    const [note, volume, at] = [audio.createOscillator(), audio.createGain(), audio.currentTime + rank * NOTE_APART];
    note.frequency.value = pitch;
    volume.gain.setValueAtTime(0, at);
    volume.gain.linearRampToValueAtTime(0.18, at + 0.01);
    volume.gain.exponentialRampToValueAtTime(0.001, at + NOTE_LENGTH);
    note.connect(volume).connect(audio.destination);
    note.start(at);
    note.stop(at + NOTE_LENGTH);
  }
}

export function vibrate(call: Call) {
  if (canVibrate && wantsVibration()) navigator.vibrate(BUZZES_MS[call]);
}
