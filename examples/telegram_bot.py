"""A Telegram bot for one owner. `examples/README.md` says how to run it."""

import asyncio
import logging
import os

from telegram import Bot, Update
from telegram.error import TelegramError
from telegram.ext import Application, MessageHandler, filters

from teddy.client import AsyncClient

OWNER = int(os.environ["TELEGRAM_OWNER"])
API = os.environ.get("TELEGRAM_API", "https://api.telegram.org")
teddy = AsyncClient()


async def answer(text: str, background: str | None) -> str:
    """Your model goes here, with the background in its prompt."""
    return f"Noted. I was told:\n{background}" if background else "Noted."


async def on_message(update: Update, _: object) -> None:
    if (message := update.message) and message.text:
        reply = await answer(message.text, await teddy.context(message.text))
        await message.reply_text(reply)
        await teddy.post_turn(message.text, reply, session=f"telegram:{OWNER}", id=str(message.id))


async def send_teddys_messages(bot: Bot) -> None:
    while True:
        try:
            async for message in teddy.outbox():
                await bot.send_message(OWNER, message.text)
        except TelegramError:  # It gets no mirror, so Teddy knows that it may not have arrived.
            logging.exception("a message of Teddy's was not sent")


async def main() -> None:
    app = Application.builder().token(os.environ["TELEGRAM_TOKEN"]).base_url(f"{API}/bot").build()
    # Nobody else's words reach Teddy, and nobody else hears what it knows.
    app.add_handler(MessageHandler(filters.TEXT & filters.Chat(OWNER), on_message))
    assert app.updater
    async with app, teddy:
        await app.start()
        await app.updater.start_polling()
        try:
            await send_teddys_messages(app.bot)
        finally:
            await app.updater.stop()
            await app.stop()


if __name__ == "__main__":
    asyncio.run(main())
