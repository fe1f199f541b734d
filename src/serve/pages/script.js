// The pages work without this. It keeps drafts, counts the time down and brings news.

const DRAFTS = "juiz-draft/";
const OWN_DRAFTS = `${DRAFTS}${document.body.dataset.person}/`;

/** @param {HTMLElement} clock */
function countDown(clock) {
  const end = Date.now() + 1000 * Number(clock.dataset.seconds);
  const pad = (/** @type {number} */ part) => String(Math.floor(part)).padStart(2, "0");
  const show = () => {
    const left = Math.max(0, Math.round((end - Date.now()) / 1000));
    const days = Math.floor(left / 86400);
    clock.textContent = days > 1 ? `${days} d` : `${pad(left / 3600)}:${pad((left / 60) % 60)}:${pad(left % 60)}`;
    if (left > 0) setTimeout(show, 1000);
    else if ("reloads" in clock.dataset) setTimeout(() => location.reload(), 1000);
  };
  show();
}

/**
 * Puts the page's live part in place again, with what was open, scrolled or focused in the old one.
 * @param {HTMLElement} old
 * @param {HTMLElement} fresh
 */
function replace(old, fresh) {
  const focused = old.contains(document.activeElement) ? document.activeElement : null;
  const [left, link, holder] = [old.querySelector("#table")?.scrollLeft ?? 0, focused?.getAttribute("href"), focused?.closest("[id]")?.id];
  for (const details of old.querySelectorAll("details")) {
    fresh.querySelector(`#${details.id}`)?.toggleAttribute("open", details.open);
  }
  old.replaceWith(fresh);
  fresh.querySelector("#table")?.scrollTo(left, 0);
  const again = link ? `[href="${CSS.escape(link)}"]` : `#${holder} > summary, #${holder}[tabindex]`;
  if (focused) /** @type {HTMLElement | null} */ (fresh.querySelector(again))?.focus({ preventScroll: true });
  const [said, news] = [document.getElementById("said"), fresh.querySelector("[data-say]")?.textContent];
  if (said && news && said.textContent !== news) said.textContent = news;
}

async function follow() {
  let live = document.getElementById("live");
  let known = live?.outerHTML;
  let wait = 200;
  while (live?.dataset.every) {
    await new Promise((resume) => setTimeout(resume, wait));
    wait = Math.min(2 * wait, Number(live.dataset.every));
    if (document.hidden) continue;
    // The server may be starting again, so a failure is only a reason to ask once more.
    const text = await fetch(location.href).then((reply) => reply.text()).catch(() => "");
    const fresh = new DOMParser().parseFromString(text, "text/html").getElementById("live");
    if (fresh && fresh.outerHTML !== known) {
      known = fresh.outerHTML;
      replace(live, fresh);
      live = fresh;
    }
  }
}

/**
 * What is typed is kept until its writer signs out, or another signs in.
 * @param {HTMLFormElement} form
 */
function keepDraft(form) {
  const key = OWN_DRAFTS + form.dataset.draft;
  const [source, language, input, file] = ["source", "language", "input", "file"].map(
    (name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name)),
  );
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      const action = event.target === input ? "try" : "submit";
      /** @type {HTMLElement | null} */ (form.querySelector(`[value=${action}]`))?.click();
    }
  });
  file.addEventListener("change", () => {
    const isTooLarge = (file.files?.[0]?.size ?? 0) > Number(file.dataset.largest);
    file.setCustomValidity(isTooLarge ? (file.dataset.tooLarge ?? "") : "");
  });
  // Text that is typed after a file was chosen is what the writer means to send.
  source.addEventListener("input", () => {
    file.value = "";
    file.setCustomValidity("");
  });
  form.addEventListener("submit", (event) => {
    if (form.ariaBusy) event.preventDefault();
    form.ariaBusy = "true";
    setTimeout(() => (form.ariaBusy = null), 3000);
  });
  addEventListener("pageshow", () => (form.ariaBusy = null));

  const fields = [source, language, input];
  /** @type {string[]} */
  const draft = JSON.parse(localStorage.getItem(key) ?? "[]");
  const isGiven = "given" in form.dataset;
  draft.forEach((text, at) => {
    if (!isGiven || fields[at] === input && !input.value) fields[at].value = text;
  });
  form.addEventListener("input", () => localStorage.setItem(key, JSON.stringify(fields.map((field) => field.value))));
}

/** @param {(key: string) => boolean} isKept */
function forgetDrafts(isKept) {
  for (const key of Object.keys(localStorage)) {
    if (key.startsWith(DRAFTS) && !isKept(key)) localStorage.removeItem(key);
  }
}

document.querySelector("[data-print]")?.addEventListener("click", () => print());
document.querySelector("[data-leave]")?.addEventListener("submit", () => forgetDrafts(() => false));
for (const clock of document.querySelectorAll("b[data-seconds]")) countDown(/** @type {HTMLElement} */ (clock));
void follow();
if (document.body.dataset.person) forgetDrafts((key) => key.startsWith(OWN_DRAFTS));
const form = document.querySelector("form[data-draft]");
if (form instanceof HTMLFormElement) keepDraft(form);
