// Saving the result in another tool's format.

import { html } from "./dom.js";
import { Refusal } from "./gateway.js";
import { tell, warn } from "./messages.js";
import { pick } from "./picker.js";

const FORMATS = [
  { value: "csv", title: "CSV", note: "appearances, for a spreadsheet" },
  { value: "jsonl", title: "JSON Lines", note: "appearances, for a database" },
  { value: "vtt", title: "WebVTT", note: "subtitles with voices" },
  { value: "srt", title: "SRT", note: "subtitles with speakers" },
  { value: "rttm", title: "RTTM", note: "who speaks when" },
  { value: "otio", title: "OpenTimelineIO", note: "markers in source timecode" },
  { value: "edl", title: "EDL", note: "markers in source timecode" },
  { value: "mp4", title: "MP4", note: "the video with names drawn on; slow" },
];
/** Long enough for the browser to have begun saving. */
const RELEASE_MILLISECONDS = 60_000;

export async function exportResult(desk, sync, gateway) {
  const choices = FORMATS.filter(({ value }) => value !== "mp4" || desk.episode.outline.video);
  const format = await pick({ title: "Export", hint: "With every correction so far.", choices });
  if (!format) return;
  await sync.settled();
  tell("Exporting…", { isLasting: true });
  try {
    const answer = await gateway.get("export", { revision: desk.episode.revision, format });
    const download = decodeURIComponent(answer.headers.get("Content-Disposition").split("UTF-8''")[1]);
    const href = URL.createObjectURL(await answer.blob());
    html("a", { href, download }).click();
    setTimeout(() => URL.revokeObjectURL(href), RELEASE_MILLISECONDS);
    tell(`Exported ${download}.`);
  } catch (error) {
    warn(`Not exported: ${error instanceof Refusal ? error.message : "the download broke off"}.`);
  }
}
