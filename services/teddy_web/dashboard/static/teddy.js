// What makes the pages pleasant. They work without it.

import { keepCurrent } from "./live.js";
import { holdWhileStopped, keepOtherForms, searchAgain } from "./typing.js";
import { sendWithProgress } from "./upload.js";

const NOTICE_MS = 10000;
const SECOND_TAP_MS = 1500;
const REST_MS = 4000;

const find = (selector) => document.querySelector(selector);

// For a profile that has no time zone, the server shows times in this one and suggests it.
const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
document.cookie = `teddy_zone=${encodeURIComponent(zone)}; path=/; max-age=31536000; samesite=lax`;

// A reload should neither show a notice again nor send a form again.
const stateBefore = history.state;
const address = new URL(location);
address.pathname = document.body.dataset.page ?? address.pathname;
address.searchParams.delete("done");
history.replaceState(null, "", address);
setTimeout(() => find("#done")?.remove(), NOTICE_MS);

// The second tap of two may come when the next page is already there, and must not act on it.
let sentAt = find("[data-just-acted]") ? performance.now() - SECOND_TAP_MS / 2 : -Infinity;
addEventListener("submit", (event) => {
  if (event.defaultPrevented) return;
  if (performance.now() - sentAt < SECOND_TAP_MS) event.preventDefault();
  else sentAt = performance.now();
});

if (find("#offline")) holdWhileStopped(find("#offline"), () => (sentAt = -Infinity));
keepOtherForms();
if (find("[data-kept-for-back]")) searchAgain(find("[data-kept-for-back]"), stateBefore);

addEventListener("keydown", (event) => {
  const fold = event.key === "Escape" && event.target.closest("details[open]");
  if (!fold) return;
  fold.open = false;
  fold.querySelector("summary").focus();
});

for (const button of document.querySelectorAll("[data-copies]")) {
  const field = document.getElementById(button.dataset.copies);
  button.hidden = false;
  button.onclick = async () => {
    field.select();
    // Over plain HTTP to another host, a page has no clipboard object.
    await (navigator.clipboard?.writeText(field.value) ?? document.execCommand("copy"));
    button.textContent = "Copied";
  };
}

const screen = find(".screen");
if (screen) {
  let resting;
  const wake = () => {
    screen.classList.remove("resting");
    clearTimeout(resting);
    resting = setTimeout(() => screen.classList.add("resting"), REST_MS);
  };
  for (const kind of ["pointermove", "pointerdown", "keydown"]) addEventListener(kind, wake);
  wake();
  find("#fill").hidden = !document.fullscreenEnabled;
  find("#fill").onclick = () => document.documentElement.requestFullscreen();
}

addEventListener("pageshow", () => find("[aria-invalid]")?.focus()); // After the jump to an anchor.
find("[data-send-at-once]")?.submit();
if (find("[data-most-bytes]")) sendWithProgress(find("[data-most-bytes]"));
if (find("#offline")) keepCurrent(find("#offline"));
