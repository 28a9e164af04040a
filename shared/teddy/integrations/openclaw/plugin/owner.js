// Whether it is the owner who speaks, in a place where nobody else reads along.

const NOT_DIRECT = /^agent:[^:]+:(cron|subagent|hook|acp):|:(group|channel):/;

/** A turn's hook is not told who owns the gateway, so the web chat gets no context. */
export function hasTheTurn(teddy, ctx) {
  const isTyped = ctx.trigger === "user" && (ctx.inputProvenance?.kind ?? "external_user") === "external_user";
  return isTyped && isInDirectChat(teddy, ctx, ctx.channel, ctx.senderId, ctx.chatId);
}

export function mayRecall(teddy, ctx) {
  const { messageChannel, requesterSenderId, deliveryContext } = ctx;
  return ctx.senderIsOwner === true && (
    isInWebChat(ctx, messageChannel, deliveryContext?.channel) ||
    isInDirectChat(teddy, ctx, messageChannel, requesterSenderId, deliveryContext?.to)
  );
}

/** OpenClaw has checked that the sender is one of its owners, but they may be in a group. */
export function gaveTheCommand(teddy, ctx) {
  return isInWebChat(ctx, ctx.channel) || isInDirectChat(teddy, ctx, ctx.channel, ctx.senderId, ctx.from);
}

function isInWebChat(ctx, channel, answeredOn = channel) {
  return channel === "webchat" && answeredOn === channel && !NOT_DIRECT.test(ctx.sessionKey ?? "");
}

function isInDirectChat(teddy, ctx, channel, sender, place) {
  const names = teddy.chats[`${channel}:${sender}`] ?? [];
  const isThere = names.some((name) => [name, `${channel}:${name}`].includes(place));
  return isThere && !NOT_DIRECT.test(ctx.sessionKey ?? "");
}
