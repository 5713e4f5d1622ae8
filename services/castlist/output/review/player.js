// The picture and its clock: the source where the browser can show it, and otherwise a still for each shot.
//
// It sends "time" whenever the time or the picture changes.

import { byId, fill } from "./dom.js";
import { clock } from "./words.js";

/** A file that differs by more in length is another cut. Sound may outlast the picture by a little. */
const SAME_CUT_SECONDS = 2;

export class Player extends EventTarget {
  time = 0;
  isPlaying = false;
  #desk;
  #gateway;
  #video = byId("video");
  #videoRevision;
  /** The browser's time for the first frame, which need not be 0. Null while stills are shown. */
  #origin = null;
  #stopAt = Infinity;
  #animation = 0;

  constructor(desk, gateway) {
    super();
    this.#desk = desk;
    this.#gateway = gateway;
    desk.on("revision", () => this.#load());
    byId("play").addEventListener("click", () => this.toggle());
    byId("scrubber").addEventListener("input", (event) => this.seek(event.target.valueAsNumber));
    byId("still").addEventListener("load", (event) => event.target.classList.remove("absent"));
    byId("still").addEventListener("error", (event) => event.target.classList.add("absent"));
    this.#video.addEventListener("error", () => this.#useStills("this browser cannot play the video"));
    this.#video.addEventListener("pause", () => this.#video.paused && this.#origin !== null && this.pause());
    this.#video.addEventListener("loadedmetadata", () => {
      if (!this.#video.videoWidth) this.#useStills("this browser cannot play the video"); // only its sound
    });
  }

  /** The still that is on show, if one is. */
  get still() {
    return this.#origin === null ? this.#desk.episode.stillAt(this.time) : undefined;
  }

  get #seconds() {
    return this.#desk.episode.result.video.seconds;
  }

  seek(time) {
    this.time = Math.min(Math.max(time, 0), this.#seconds);
    this.#stopAt = Infinity;
    // Times are rounded to a millisecond, and one rounded down would show the frame before.
    if (this.#origin !== null) this.#video.currentTime = this.#origin + this.time + 0.001;
    this.#show();
  }

  toggle() {
    if (this.isPlaying) this.pause();
    else this.play(this.time >= this.#seconds - 0.1 ? { start: 0, end: Infinity } : undefined);
  }

  /** From where it stands, or through one span. */
  play(span) {
    if (span) this.seek(span.start);
    this.#stopAt = span?.end ?? Infinity;
    this.#setPlaying(true);
    if (this.#origin !== null) this.#video.play().catch(() => this.#video.paused && this.#setPlaying(false));
    const tick = (before) => (now) => {
      this.time =
        this.#origin === null
          ? this.time + (now - (before ?? now)) / 1000
          : this.#video.currentTime - this.#origin;
      const end = Math.min(this.#stopAt, this.#seconds);
      if (this.time < end) {
        this.#animation = requestAnimationFrame(tick(now));
        this.#show();
      } else {
        this.pause();
        this.seek(end - 1 / this.#desk.episode.result.video.frame_rate); // the span's own last frame
      }
    };
    this.#animation = requestAnimationFrame(tick());
  }

  pause() {
    this.#setPlaying(false);
    this.#video.pause();
  }

  #setPlaying(isPlaying) {
    this.isPlaying = isPlaying;
    cancelAnimationFrame(this.#animation);
    byId("play").ariaLabel = isPlaying ? "Pause" : "Play";
  }

  #load() {
    const { result, outline } = this.#desk.episode;
    byId("viewer").style.setProperty("--aspect", result.video.width / result.video.height);
    byId("scrubber").max = this.#seconds;
    if (outline.video === this.#videoRevision) return this.#show();
    this.#videoRevision = outline.video;
    this.#useStills(outline.video ? "the video is loading" : "the video is not at hand");
    if (!outline.video) return;
    this.#video.src = this.#gateway.url("media/video", { revision: outline.video });
    this.#video.requestVideoFrameCallback((_, { mediaTime }) => this.#useVideo(mediaTime));
  }

  #useVideo(origin) {
    // Containers differ on whether a length counts from zero or from the first frame.
    const excess = this.#video.duration - this.#seconds;
    if (Number.isFinite(excess) && Math.min(Math.abs(excess), Math.abs(excess - origin)) > SAME_CUT_SECONDS) {
      return this.#useStills("the video is of another length");
    }
    this.#origin = origin;
    fill(byId("source"));
    this.seek(this.time);
    if (this.isPlaying) this.play();
  }

  #useStills(reason) {
    this.#origin = null;
    this.#video.pause();
    fill(byId("source"), `Stills: ${reason}`);
    this.#show();
  }

  #show() {
    const { still } = this;
    const image = byId("still");
    image.hidden = !still;
    this.#video.classList.toggle("unused", this.#origin === null);
    if (still && image.dataset.key !== still.key) {
      image.dataset.key = still.key;
      image.src = this.#gateway.pictureUrl(still.key);
    }
    const reading = `${clock(this.time)} / ${clock(this.#seconds)}`;
    if (byId("clock").textContent !== reading)
      byId("scrubber").ariaValueText = fill(byId("clock"), reading).textContent;
    byId("scrubber").value = this.time;
    this.dispatchEvent(new Event("time"));
  }
}
