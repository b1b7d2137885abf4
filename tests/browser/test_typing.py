from playwright.sync_api import expect


def test_enter_while_composing_sends_nothing(new_player):
    player = new_player().practise()
    player.draft.focus()
    devtools = player.context.new_cdp_session(player.page)
    devtools.send("Input.imeSetComposition", {"text": "にほん", "selectionStart": 3, "selectionEnd": 3})
    devtools.send(
        "Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 13}
    )
    devtools.send("Input.insertText", {"text": "日本"})
    expect(player.draft).to_have_value("日本")

    player.draft.press("Enter")
    expect(player.lines("you")).to_have_text(["日本"])


def test_a_message_that_is_refused_stays_in_the_box(new_player):
    player = new_player().practise()
    player.send("😀" * 301)
    expect(player.part("count")).to_contain_text("-1")
    expect(player.part("refusal")).to_contain_text("1 over the limit")
    expect(player.draft).to_have_value("😀" * 301)

    # Only the server knows that this one comes to nothing.
    player.send("\N{ZERO WIDTH SPACE}")
    expect(player.part("refusal")).to_have_text("Not sent. There is nothing to send.")
    expect(player.draft).to_have_value("\N{ZERO WIDTH SPACE}")

    player.say("😀" * 300)
    expect(player.lines("you")).to_have_count(1)


def test_an_opener_fills_the_box_and_the_partner_is_shown_typing(new_player):
    judge, witness = new_player(), new_player()
    judge.invite(witness, "three_party")
    expect(witness.part("openers").get_by_role("button")).to_have_count(3)
    opener = judge.part("openers").get_by_role("button").first
    text = opener.inner_text()
    opener.click()
    expect(judge.draft).to_have_value(text)

    judge.draft.press("Enter")
    expect(judge.page.get_by_role("img", name="is typing").first).to_be_visible()
    expect(judge.part("openers")).to_have_count(0)
    expect(witness.page.get_by_role("log")).to_contain_text(f"The judge: {text}")
