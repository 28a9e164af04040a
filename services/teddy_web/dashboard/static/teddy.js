// Keeps the parts of a page that are marked `data-live` current, by fetching the page again.

const PAUSE_MS = 4000;
const PATIENCE_MS = 20000;

// Changes only what differs, so that focus, an open menu and the picture's animation survive.
function patch(shown, fresh) {
  if (shown.isEqualNode(fresh)) return;
  const alike = shown instanceof Element && shown.nodeName === fresh.nodeName && shown.id === fresh.id;
  if (!alike) return shown.replaceWith(fresh);

  for (const name of new Set([...shown.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === shown.getAttribute(name)) continue;
    if (value === null) shown.removeAttribute(name);
    else shown.setAttribute(name, value);
  }
  const before = [...shown.childNodes];
  const after = [...fresh.childNodes];
  after.forEach((node, place) => (before[place] ? patch(before[place], node) : shown.append(node)));
  before.slice(after.length).forEach((node) => node.remove());
}

async function refresh() {
  const reply = await fetch(location.href, { signal: AbortSignal.timeout(PATIENCE_MS) });
  if ([401, 403, 404].includes(reply.status)) return location.reload();
  if (!reply.ok) throw new Error(reply.statusText);

  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  for (const part of document.querySelectorAll("[data-live]")) patch(part, page.getElementById(part.id));
  for (const image of document.images) {
    if (image.complete && !image.naturalWidth) image.src = image.getAttribute("src");
  }
}

async function keepCurrent() {
  const offline = document.getElementById("offline");
  for (;;) {
    await new Promise((resume) => setTimeout(resume, PAUSE_MS));
    await new Promise(requestAnimationFrame); // A hidden tab gets no frames, and so asks nothing.
    offline.hidden = await refresh().then(() => true, () => false);
  }
}

function closeMenus(but) {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(but);
}

addEventListener("click", (event) => closeMenus(event.target));
addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  event.target.closest(".menu")?.querySelector("summary").focus();
  closeMenus(null);
});

const fill = document.getElementById("fill");
if (fill && document.fullscreenEnabled) {
  fill.hidden = false;
  fill.onclick = () => document.documentElement.requestFullscreen();
}

// A notice of what was done should not come back with a reload.
const address = new URL(location);
address.searchParams.delete("done");
history.replaceState(null, "", address);

document.querySelector("[data-send-at-once]")?.submit();
if (document.querySelector("[data-live]")) keepCurrent();
