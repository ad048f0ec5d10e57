import { channelOf } from "./channel.js";
import { all, announcePatch, need, on, showStatus } from "./dom.js";
import { ask, datasetId, hasKey, ownToken, secretsFor } from "./secrets.js";
import { rememberUpload } from "./upload-list.js";
import { word } from "./words.js";

export function enableAccess() {
  // A link gains the key only as it is followed, so that its address is safe to copy.
  on("click", "a[download]", (link) => {
    const plain = link.getAttribute("href") ?? "";
    const address = new URL(plain, location.href);
    if (!address.pathname.includes("/d/")) return;
    address.searchParams.delete("key");
    for (const key of all("[data-keys]")[0]?.dataset.keys?.split(" ") ?? []) {
      if (key) address.searchParams.append("key", key);
    }
    link.setAttribute("href", address.href);
    setTimeout(() => link.setAttribute("href", plain));
  });
  on("click", "[data-owner-link]", (button) => {
    button.dataset.copyText = `${button.dataset.ownerLink}#owner=${ownToken()}`;
  });
  on("click", "[data-send]", async (button) => {
    const { send = "", method, done, asks } = button.dataset;
    if (asks && !confirm(asks)) return;
    const reply = await ask(send, { method }).catch(() => null);
    const outcome = reply?.ok ? done : "unreachable";
    if (outcome) showStatus(word(outcome), 5000);
    for (const form of all("form[data-live]")) channelOf(form).refresh();
  });
  addEventListener("hashchange", async () => {
    if (await takeOwnership()) unlock();
  });
  if (location.hash.startsWith("#owner=")) takeOwnership().then(unlock);
  else unlock();
}

/**
 * An owner's link holds its token after the #, which browsers send to no server.
 * @returns {Promise<boolean>}
 */
async function takeOwnership() {
  const token = location.hash.match(/^#owner=(\w+)$/)?.[1];
  if (!token) return false;
  history.replaceState(null, "", location.pathname + location.search);
  const site = location.pathname.replace(/\/d\/.*/, "");
  const reply = await fetch(`${site}/api/v1/datasets/${datasetId()}`, { headers: { "Roclab-Token": token } });
  if (reply.ok) {
    const { series, name } = /** @type {{series: string, name: string}} */ (await reply.json());
    rememberUpload({ id: datasetId(), series, name, token, time: Date.now() });
  }
  showStatus(word(reply.ok ? "owned" : "notOwned"), 5000);
  return reply.ok;
}

/** A page is sent as a reader sees it, since there are no cookies. This asks for it again with what the browser knows. */
async function unlock() {
  if (!location.pathname.includes("/d/") || location.pathname.endsWith("/delete") || !secretsFor(location.href)) return;
  const form = all("form[data-live]")[0];
  if (form) {
    await channelOf(form).reopen();
    if (hasKey() && !all("[data-keys]")[0]?.dataset.keys) showStatus(word("keyOutdated"), 15000);
    return;
  }
  const page = new DOMParser().parseFromString(await (await ask(location.href)).text(), "text/html");
  need(document, "main", HTMLElement).replaceWith(need(page, "main", HTMLElement));
  document.title = page.title;
  announcePatch();
}
