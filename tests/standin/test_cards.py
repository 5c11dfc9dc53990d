import io

import discord
import pytest
from discord import ui

from bot.ui.cards.card import GREY, Card, Picture, scene_of
from tests.standin.model import COMPONENTS_V2
from tests.standin.test_rest import needs_description


def text(content="hi"):
    return {"type": 10, "content": content}


def box(*components, kind=17):
    return {"type": kind, "components": components}


def card(*components, **others):
    return {"flags": COMPONENTS_V2, "components": components, **others}


def pictured(name="tiles.png"):
    view = ui.LayoutView(timeout=None)
    view.add_item(ui.Container(ui.MediaGallery(discord.MediaGalleryItem(f"attachment://{name}"))))
    return view


def picture():
    return discord.File(io.BytesIO(b"picture"), "tiles.png")


ROW = box({"type": 2, "style": 1, "label": "Hint", "custom_id": "hint"}, kind=1)
GALLERY = {"type": 12, "items": [{"media": {"url": "attachment://tiles.png"}}]}


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        (card(*[box(*[text()] * 9)] * 4, text()), "over 40 components"),
        (card(text("x" * 2000), box(text("x" * 2001))), "4,000"),
        (card(text(), content="hi"), "content or embeds"),
        (card(text(), embeds=[{"title": "hi"}]), "content or embeds"),
        ({"components": [text()]}, "without the Components V2 flag"),
        (card(box(GALLERY)), "names no file"),
        (card(text(), box()), "empty"),
        (card(box(text(), box(kind=1))), "empty"),
        (card(box(ROW), ROW), "custom_id"),
        pytest.param(card(box(text(""))), "content", marks=needs_description),
        pytest.param(card(box(box(text()))), "components[0].components[0]", marks=needs_description),
    ],
)
async def test_a_bad_card_is_refused_and_recorded(standin, channel, http, body, complaint):
    assert (await http("POST", f"channels/{channel.id}/messages", body)).status == 400
    assert complaint in standin.violations.pop()
    assert not channel.messages


async def test_a_card_at_both_limits_is_taken_and_stays_a_card(standin, channel, http):
    path = f"channels/{channel.id}/messages"
    assert (await http("POST", path, card(*[text("x" * 100)] * 40))).status == 200
    (message,) = channel.messages
    assert (await http("PATCH", f"{path}/{message.id}", {"flags": 0, "content": "hi"})).status == 400
    assert "content or embeds" in standin.violations.pop()
    assert (await http("PATCH", f"{path}/{message.id}", {"flags": 0, "components": [text()]})).status == 200
    assert (message.is_card, message.text) == (True, "hi")


async def test_an_edit_may_keep_a_picture_but_not_drop_one_that_it_shows(standin, channel, connect):
    sent = await (await connect()).get_channel(channel.id).send(view=pictured(), file=picture())
    await sent.edit(view=pictured())
    with pytest.raises(discord.HTTPException):
        await sent.edit(view=pictured(), attachments=[])
    assert "names no file" in standin.violations.pop()
    assert [file.name for file in channel.messages[0].files] == ["tiles.png"]


@pytest.mark.parametrize("history", [True, False])
async def test_a_picture_is_kept_by_the_id_that_its_gallery_gives(standin, channel, connect, history):
    standin.history = history
    scene = scene_of(Card(GREY, [Picture("tiles.png", b"picture", "Tiles")]))
    seen, posted = (await connect()).get_channel(channel.id), channel.wait_for()
    sent = await seen.send(view=scene.view, file=picture())
    assert sent.attachments == []
    attached = scene.attachments_on(sent)
    assert scene.attachments_on(await sent.edit(**scene.for_editing(attached))) == attached != {}
    assert len((await posted).uploads) == 1
    await sent.edit(**scene.for_editing())
    assert len((await posted).uploads) == 2


async def test_posts_and_edits_need_attach_files_only_for_a_new_file(standin, channel, connect):
    seen = (await connect()).get_channel(channel.id)
    sent = await seen.send(view=pictured(), file=picture())
    standin.deny(channel, "attach_files")
    await sent.edit(view=pictured())
    with pytest.raises(discord.Forbidden):
        await sent.edit(view=pictured(), attachments=[picture()])
    with pytest.raises(discord.Forbidden):
        await seen.send(view=pictured(), file=picture())
