// Calls the server, and remembers its replies so that a view can be painted again for nothing.

import { byId } from "./dom.js";
import { fromJson } from "./json.js";

const MOST_REMEMBERED = 200;
const replies = new Map();
let signingIn = null;

export function get(path, query = {}) {
  return remembered(`${path}?${new URLSearchParams(query)}`);
}

export function post(path, body) {
  return remembered(path, body);
}

/** With no path, every reply. */
export function forget(path = "") {
  for (const key of replies.keys()) if (key.startsWith(path)) replies.delete(key);
}

function remembered(path, body) {
  const key = `${path} ${JSON.stringify(body)}`;
  const reply = replies.get(key) ?? call(path, body);
  replies.delete(key);
  replies.set(key, reply);
  reply.catch(() => replies.delete(key));
  if (replies.size > MOST_REMEMBERED) replies.delete(replies.keys().next().value);
  return reply;
}

/** A request that is not remembered. With a body it is a POST. */
export async function call(path, body) {
  const token = sessionStorage.getItem("token");
  const headers = { "Content-Type": "application/json" };
  if (token) headers.Authorization = `Bearer ${token}`;
  const options = { method: body ? "POST" : "GET", body: JSON.stringify(body), headers };
  const response = await fetch(`api/${path}`, options).catch(unreachable);
  if (response.status === 401) {
    await (signingIn ??= signIn().finally(() => (signingIn = null)));
    return call(path, body);
  }
  const text = await response.text().catch(unreachable);
  if (response.ok) return fromJson(text);
  const { status } = response;
  const detail = response.headers.get("Content-Type") === "application/json" && fromJson(text).detail;
  throw Object.assign(new Error(detail || `The server answered ${status}.`), { status });
}

function unreachable() {
  throw new Error("The server does not answer. Is `kg serve` still running?");
}

async function signIn() {
  byId("wrong-token").hidden = !sessionStorage.getItem("token");
  byId("sign-in").showModal();
  await new Promise((done) => (byId("sign-in").onclose = done));
  if (byId("token").validity.valid) sessionStorage.setItem("token", byId("token").value);
}
