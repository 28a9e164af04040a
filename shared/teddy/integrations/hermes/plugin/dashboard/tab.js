// The Teddy tab of Hermes's dashboard: the scene, what Teddy waits for, and the history.
(() => {
  const { React, fetchJSON } = window.__HERMES_PLUGIN_SDK__;
  const { createElement: h, useEffect, useState } = React;

  const REFRESH_MS = 15_000;
  const words = (word) => word.replaceAll("_", " ");
  const told = ({ meaning, advice }) => [meaning, advice].filter(Boolean).join(" ");
  const clock = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
  const when = (instant) =>
    instant.startsWith("9") ? "further notice" : clock.format(new Date(instant));

  function useTeddy(path) {
    const [reply, setReply] = useState(null);
    useEffect(() => {
      let wanted = true;
      const load = () =>
        fetchJSON(`/api/plugins/teddy/${path}`)
          .catch(() => ({ unavailable: "Hermes cannot reach the plugin. Restart the dashboard." }))
          .then((loaded) => wanted && setReply(loaded));
      load();
      const timer = setInterval(() => document.hidden || load(), REFRESH_MS);
      return () => {
        wanted = false;
        clearInterval(timer);
      };
    }, [path]);
    return reply;
  }

  function Loaded({ path, view }) {
    const reply = useTeddy(path);
    if (!reply) return h("p", { className: "teddy-aside" }, "Loading…");
    return reply.unavailable ? h("p", { role: "alert" }, reply.unavailable) : view(reply);
  }

  function Facts({ facts }) {
    const row = ([name, value]) => h("div", { key: name }, h("dt", null, name), h("dd", null, value));
    return h("dl", null, Object.entries(facts).map(row));
  }

  function lease({ state, kind, expires_at }) {
    if (state === "none") return "No scene yet. One follows the first finished conversation.";
    if (state === "stale") return `The scene is stale: its lease ended ${when(expires_at)}.`;
    return `${kind === "fallback" ? "A fallback scene, fresh" : "Fresh"} until ${when(expires_at)}.`;
  }

  function Scene({ scene, picture, status }) {
    const { metrics, ...categories } = scene.scene ?? {};
    const waiting = ({ waiting: wait }) =>
      told(wait) + (wait.until ? ` Until ${when(wait.until)}.` : "");
    const waits = ["intake", "ambient", "dreaming"]
      .filter((part) => status[part]?.waiting)
      .map((part) => [part, waiting(status[part])]);
    return h(
      "section",
      { className: "teddy-scene" },
      h("img", {
        src: `data:image/svg+xml,${encodeURIComponent(picture)}`,
        alt: scene.scene ? `Teddy, ${categories.activity} in the ${categories.location}` : "Teddy, asleep",
      }),
      h(
        "div",
        null,
        h("h2", null, "Scene"),
        h(Facts, { facts: categories }),
        h("p", { className: "teddy-aside" }, lease(scene)),
        h("h2", null, "Now"),
        h(Facts, { facts: Object.fromEntries(waits) }),
      ),
    );
  }

  function Run({ run }) {
    const [open, setOpen] = useState(false);
    const view = (explained) => h("p", null, told(explained));
    return h(
      "details",
      { onToggle: (event) => setOpen(event.target.open) },
      h(
        "summary",
        null,
        h("time", { dateTime: run.queued_at }, when(run.queued_at)),
        h("span", null, words(run.job)),
        h("span", { className: `teddy-${run.category}` }, words(run.category)),
        h("span", { className: "teddy-aside" }, words(run.reason)),
      ),
      open && h(Loaded, { path: `explanation?run=${run.run_id}`, view }),
    );
  }

  function History() {
    const [cursors, setCursors] = useState([]);
    const button = (label, leadsTo) => h("button", { onClick: () => setCursors(leadsTo) }, label);
    const view = ({ items, next, projection }) =>
      h(
        "div",
        null,
        projection.behind && h("p", { role: "alert" }, "The history is behind. Run `teddy doctor`."),
        items.length ? items.map((run) => h(Run, { key: run.run_id, run })) : h("p", null, "No runs yet."),
        cursors.length > 0 && button("Newer", cursors.slice(0, -1)),
        next && button("Older", [...cursors, next]),
      );
    return h(
      "section",
      null,
      h("h2", null, "History"),
      h("p", { className: "teddy-aside" }, "Teddy works beside the agent, so by design these runs have no session in Hermes."),
      h(Loaded, { path: `history?cursor=${cursors.at(-1) ?? ""}`, view }),
    );
  }

  function Tab() {
    const view = (overview) => h(React.Fragment, null, h(Scene, overview), h(History));
    return h("div", { className: "teddy" }, h(Loaded, { path: "overview", view }));
  }

  window.__HERMES_PLUGINS__.register("teddy", Tab);
})();
