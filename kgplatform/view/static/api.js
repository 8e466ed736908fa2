// Calls the server, and remembers its replies so that a view can be painted again for nothing.

import { byId } from "./dom.js";

const MOST_REMEMBERED = 200;
const replies = new Map();
let signingIn = null;

export function get(path, query = {}) {
  return remembered(`api/${path}?${new URLSearchParams(query)}`, {});
}

export function post(path, body) {
  return remembered(`api/${path}`, { method: "POST", body: JSON.stringify(body) });
}

/** With no path, every reply. */
export function forget(path = "") {
  for (const key of replies.keys()) if (key.startsWith(`api/${path}`)) replies.delete(key);
}

function remembered(url, options) {
  const key = `${url} ${options.body}`;
  const reply = replies.get(key) ?? call(url, options);
  replies.delete(key);
  replies.set(key, reply);
  reply.catch(() => replies.delete(key));
  if (replies.size > MOST_REMEMBERED) replies.delete(replies.keys().next().value);
  return reply;
}

async function call(url, options) {
  const token = sessionStorage.getItem("token");
  const headers = { "Content-Type": "application/json" };
  if (token) headers.Authorization = `Bearer ${token}`;
  const response = await fetch(url, { ...options, headers }).catch(() => {
    throw new Error("The server does not answer. Is `kg serve` still running?");
  });
  if (response.status === 401) {
    await (signingIn ??= signIn().finally(() => (signingIn = null)));
    return call(url, options);
  }
  const reply = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(reply.detail ?? `The server answered ${response.status}.`);
  return reply;
}

async function signIn() {
  byId("wrong-token").hidden = !sessionStorage.getItem("token");
  byId("sign-in").showModal();
  await new Promise((done) => (byId("sign-in").onclose = done));
  if (byId("token").validity.valid) sessionStorage.setItem("token", byId("token").value);
}
