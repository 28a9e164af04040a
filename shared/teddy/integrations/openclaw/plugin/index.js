// Teddy's plugin for OpenClaw. `teddy connect openclaw` installs this folder as it is.

import { connection, post } from "./client.js";
import * as owner from "./owner.js";

const WAIT_MS = Number(process.env.TEDDY_PLUGIN_WAIT || 0.5) * 1000;
const BACKGROUND = "<teddy-background>";
const NOT_KEPT = "Teddy's answer is not kept in the history. Ask again if you need it.";

export default {
  id: "teddy",
  register(api) {
    const connected = (ctx) => connection(api.runtime.state.resolveStateDir(), ctx);

    api.on("before_prompt_build", (event, ctx) => context(connected(ctx), event, ctx), { timeoutMs: WAIT_MS });
    api.registerTool((ctx) => recallTool(connected(ctx), ctx), { name: "teddy_recall" });
    api.on("tool_result_persist", withoutWhatWasRecalled);
    api.registerCommand({
      name: "teddy",
      description: "What Teddy knows and does",
      acceptsArgs: true,
      requiredScopes: ["operator.write"],
      handler: async (ctx) => ({ text: await command(connected(ctx), ctx) }),
    });
  },
};

/** It lasts for this turn, and OpenClaw does not store it. */
async function context(teddy, event, ctx) {
  if (!teddy || !owner.hasTheTurn(teddy, ctx)) return undefined;
  const message = (event.currentUserMessage ?? event.prompt ?? "").slice(-32_000);
  const answer = await post(teddy, "/context", { message }, WAIT_MS).catch(() => ({}));
  return answer.context ? { prependContext: answer.context } : undefined;
}

function recallTool(teddy, ctx) {
  if (!teddy || !owner.mayRecall(teddy, ctx)) return null;
  return {
    name: "teddy_recall",
    label: "Recall",
    description:
      "Search what the user has said in earlier conversations, and what is known of their life. " +
      "Use it when they refer to something that is not in this conversation.",
    catalogMode: "direct-only",
    parameters: {
      type: "object",
      properties: { query: { type: "string", description: "A few words, or a question." } },
      required: ["query"],
    },
    async execute(_id, { query }) {
      const { text } = await post(teddy, "/chat/recall", { query: String(query).slice(0, 2_000) });
      return { content: [{ type: "text", text }], details: {} };
    },
  };
}

/** The history may be another person's too. */
function withoutWhatWasRecalled({ message }) {
  if (!JSON.stringify(message.content ?? "").includes(BACKGROUND)) return undefined;
  return { message: { ...message, content: [{ type: "text", text: NOT_KEPT }], details: {} } };
}

async function command(teddy, ctx) {
  if (!teddy) return "Teddy is not connected. Run `teddy connect openclaw` again.";
  if (!owner.gaveTheCommand(teddy, ctx)) return "/teddy answers only its owner, in their direct chat.";
  const asked = post(teddy, "/chat/command", { text: ctx.args ?? "" });
  return asked.then(({ text }) => text, (error) => error.message);
}
