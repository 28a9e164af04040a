// One profile's part of Teddy's HTTP API, as `teddy connect openclaw` wrote it down.

import { readFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";

const RECONNECT = "Run `teddy connect openclaw` again.";
const direct = new Agent(); // OpenClaw may give the global one a proxy, which would see the token.

/** Read at each use, so that connecting again or undoing it holds at once. Null if there is none. */
export function connection(stateDir, ctx) {
  const agent = ctx.agentId ?? ctx.sessionKey?.split(":")[1];
  try {
    return JSON.parse(readFileSync(join(stateDir, "teddy", `${agent}.json`), "utf8"));
  } catch {
    return null;
  }
}

/** The message of an error is fit to show to the owner. */
export async function post(teddy, path, body, waitMs = 10_000) {
  const { status, answer } = await exchange(teddy, path, body, waitMs).catch(() => {
    throw new Error("Teddy does not answer. Is `teddy up` running?");
  });
  if (status === 200) return answer;
  if (status === 401 || status === 403) {
    throw new Error(`Teddy does not accept this plugin's token. ${RECONNECT}`);
  }
  throw new Error(`Teddy refused that: ${answer.detail}`);
}

async function exchange(teddy, path, body, waitMs) {
  const options = {
    method: "POST",
    agent: direct,
    headers: { authorization: `Bearer ${teddy.token}`, "content-type": "application/json" },
    signal: AbortSignal.timeout(waitMs),
  };
  const reply = await new Promise((resolve, reject) => {
    request(`${teddy.address}/v1/profiles/${teddy.profile}${path}`, options, resolve)
      .on("error", reject)
      .end(JSON.stringify(body));
  });
  return { status: reply.statusCode, answer: await json(reply) };
}
