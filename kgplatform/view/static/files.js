// Hands text and pictures to the user, as a download or on the clipboard.

import { element } from "./dom.js";

/** The file is named after the words given, such as a domain and a question. */
export function download(words, ending, content) {
  const stem = words.toLowerCase().replace(/[^\p{L}\p{M}\p{N}]+/gu, " ").slice(0, 60).trim();
  const href = URL.createObjectURL(new Blob([content]));
  element("a", { href, download: `${stem.replaceAll(" ", "-") || "kgplatform"}.${ending}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function copy(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  // A page that comes from another machine over plain HTTP has only the older way.
  const put = (event) => (event.clipboardData.setData("text/plain", text), event.preventDefault());
  addEventListener("copy", put, { once: true });
  if (!document.execCommand("copy")) throw new Error("The browser refused to copy.");
}
