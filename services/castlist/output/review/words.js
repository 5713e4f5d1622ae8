// Times, shares and counts as a person reads them, rounded as in the report.

export function clock(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  const [hours, minute, second] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60, whole % 60];
  const padded = (number) => String(number).padStart(2, "0");
  return hours ? `${hours}:${padded(minute)}:${padded(second)}` : `${minute}:${padded(second)}`;
}

export const duration = (seconds) => (seconds > 0 && seconds < 1 ? "<0:01" : clock(seconds));

export const percent = (share) => `${Math.floor(share * 100 + 1e-6)}%`;

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}${text.endsWith(".") ? "" : "."}`;

/** For searching: without case, accents or the curl of an apostrophe. */
export const folded = (text) =>
  text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/[‘’]/g, "'").toLowerCase().trim();

export const labelOf = (track) => track.name ?? track.unknown?.replace("unknown-", "Unknown ") ?? "Unknown";
