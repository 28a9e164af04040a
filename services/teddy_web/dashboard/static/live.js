// Keeps the parts of a page that are marked `data-live` current, by fetching the page again.

const PAUSE_MS = 4000;
const PATIENCE_MS = 20000;

// Changes only what differs, so that focus, an open fold and the picture's animation survive.
function patch(shown, fresh) {
  if (!fresh) return shown.remove();
  if (shown.isEqualNode(fresh)) return;
  const alike = shown instanceof Element && shown.nodeName === fresh.nodeName && shown.id === fresh.id;
  if (!alike) return shown.replaceWith(fresh);

  for (const name of new Set([...shown.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === shown.getAttribute(name)) continue;
    if (value === null) shown.removeAttribute(name);
    else shown.setAttribute(name, value);
  }
  patchChildren(shown, [...fresh.childNodes]);
}

// A child with an id stays the same element wherever it comes to stand, and so keeps the focus.
function patchChildren(shown, wanted) {
  const ids = new Set(wanted.map((node) => node.id));
  let next = shown.firstChild;
  for (const node of wanted) {
    const same = node.id && [...shown.children].find((child) => child.id === node.id);
    while (next && (same ? next !== same : next.id && !ids.has(next.id))) {
      const passed = next;
      next = next.nextSibling;
      passed.remove();
    }
    if (next && (same || !(next.id || node.id))) {
      const patched = next;
      next = next.nextSibling;
      patch(patched, node);
    } else {
      shown.insertBefore(node, next);
    }
  }
  while (next?.nextSibling) next.nextSibling.remove();
  next?.remove();
}

async function refresh() {
  const parts = document.querySelectorAll("[data-live]");
  const reply = await fetch(parts.length ? location.href : "/logged-in", { signal: AbortSignal.timeout(PATIENCE_MS) });
  if ([401, 403, 404].includes(reply.status)) return location.reload();
  if (!reply.ok) throw new Error(reply.statusText);

  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  for (const part of parts) patch(part, page.getElementById(part.id));
  for (const image of document.images) {
    if (image.complete && !image.naturalWidth) image.src = image.getAttribute("src");
  }
}

export async function keepCurrent(offline) {
  for (;;) {
    await new Promise((resume) => setTimeout(resume, PAUSE_MS));
    await new Promise(requestAnimationFrame); // A hidden tab gets no frames, and so asks nothing.
    offline.hidden = await refresh().then(() => true, () => false);
  }
}
