// Keeps what was typed: across the saving of another form, a stopped server, and Back.

const KEY = `typed:${document.body.dataset.page ?? location.pathname}`;

const isTick = (field) => ["checkbox", "radio"].includes(field.type);
const isChanged = (field) => (isTick(field) ? field.checked !== field.defaultChecked : field.value !== field.defaultValue);
const fieldsOf = (within) => [...within.querySelectorAll("textarea, input:not([type=hidden], [type=file], [type=password])")];
const nameOf = (field) => field.id || `${field.name}=${isTick(field) ? field.value : ""}`;
const ofCards = () => [...document.querySelectorAll("form.fields")].flatMap(fieldsOf);

// The page that answers one form takes up what stood in the others.
export function keepOtherForms() {
  const kept = JSON.parse(sessionStorage.getItem(KEY)) ?? {};
  sessionStorage.removeItem(KEY);
  for (const field of ofCards().filter((each) => each.id || isTick(each))) {
    if (nameOf(field) in kept) field[isTick(field) ? "checked" : "value"] = kept[nameOf(field)];
  }
  addEventListener("submit", (event) => {
    const others = ofCards().filter((field) => field.form !== event.target && isChanged(field));
    const values = others.map((field) => [nameOf(field), isTick(field) ? field.checked : field.value]);
    if (values.length && !event.defaultPrevented) sessionStorage.setItem(KEY, JSON.stringify(Object.fromEntries(values)));
  });
}

// A form with typing in it is sent only once Teddy has answered, or the browser's error page would take it.
export function holdWhileStopped(offline, sendsAgain) {
  let cleared;
  addEventListener("submit", async (event) => {
    const { target: form, submitter } = event;
    if (event.defaultPrevented || form === cleared || !fieldsOf(form).some(isChanged)) return;
    event.preventDefault();
    offline.hidden = await fetch("/healthz").then((reply) => reply.ok, () => false);
    sendsAgain();
    if (!offline.hidden) return;
    cleared = form;
    form.requestSubmit(submitter);
    cleared = null;
  });
}

// A posted search is in no address, so its place in the history holds it.
export function searchAgain(field, before) {
  if (field.defaultValue) return history.replaceState({ query: field.defaultValue }, "");
  if (!before?.query) return;
  field.value = before.query;
  field.form.submit();
}
