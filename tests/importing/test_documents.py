import pytest


def test_a_councils_page_gives_its_accordion_and_none_of_its_furniture(imported, samples):
    result = imported(samples / "library.html")
    assert result.pairs == {
        "How do I join?": "Ask at the desk, and bring: a photo; proof of your address. It is free.",
        "Are there fines?": "They are 20p a day.",
        "Can I print?": "Yes, from any computer. A4, Black: 10p, Colour: 50p.",
        "I want to book a computer": "To book one, click here.",
    }
    assert list(result.topics.values()) == ["Borrowing", "Borrowing", "Computers", "Computers"]
    assert result.unplaced == ["Here are the things that we are asked most.", "Follow us for news of authors' visits."]
    notes = (result.folder / "import-notes.txt").read_text(encoding="utf-8")
    assert "Chat to us online." in notes
    assert "amnesty" not in notes


def test_typed_text_keeps_wrapped_lines_lists_and_the_venues_own_questions_in_their_answers(imported, samples):
    result = imported(samples / "pool.txt")
    assert result.pairs == {
        "How deep is the water?": "The main pool goes from 0.9 m to 2 m, and the teaching pool is 0.6 m deep from one "
        "end to the other, with steps along the whole of one side for small children.",
        "Do I need a coin for the lockers?": "Yes, £1",
        "Can my toddler come into the changing rooms with me and use the family cubicles?": "Children under eight may "
        "use either room. Please bring: a swim nappy; a towel. Why not try our Tuesday splash class?",
        "How do I hire the pool": "Ring 01632 960111.",
    }
    assert list(result.topics.values()) == ["SWIMMING", "SWIMMING", "CHANGING", "CHANGING"]
    assert result.unplaced == []


def test_a_heading_is_a_question_over_prose_a_topic_over_questions_and_words_within_an_answer(imported, samples):
    result = imported(samples / "gallery.md")
    assert result.pairs == {
        "Parking": "There are forty spaces behind the gallery. They cost £2 an hour.",
        "Can I bring a pushchair?": "Yes, and there is a lift to every floor.",
        "Is there a baby change?": "It is beside the shop.",
        "Do you have vegan food?": "There is always one vegan dish. Allergies: Ask at the counter for the list.",
    }
    assert list(result.topics.values()) == ["", "Families", "Families", "Café"]
    assert result.unplaced == ["Welcome to our page of questions."]


@pytest.mark.parametrize("suffix", ["docx", "odt", "pdf"])
def test_a_word_processors_file_gives_what_its_pages_show(imported, libreoffice, samples, suffix):
    result = imported(*libreoffice(suffix, samples / "town-hall.fodt"))
    assert result.pairs == {
        "How do I register a birth?": "Book within six weeks.",
        "How much is a certificate": "It costs £12.50.",
        "Can we marry here?": "The council chamber is licensed for weddings, and it seats up to eighty guests on any "
        "weekday. Saturdays must be booked a year ahead.",
        "Where do I get a permit for the street outside my own house?": "Go to counter 3 with the log book of the car "
        "and a bill that shows your address. Permits last a year.",
        "Can I appeal against a fine?": "Write to us within 28 days.",
    }
    assert list(result.topics.values()) == ["Registering"] * 3 + ["Parking"] * 2
    assert result.facts == {
        "Housing": {"floor": "level 1", "extension": "210"},
        "Planning": {"floor": "level 2", "extension": "305"},
    }
    assert result.unplaced == []


@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        ("txt", "Parking\nThere are forty spaces.\n\nLost property\nAsk at the front desk for it."),
        ("txt", "Parking: There are forty spaces.\n\nLost property: Ask at the front desk for it."),
        ("txt", "Q: Parking\nA: There are forty spaces.\nQ: Lost property\nA: Ask at the front desk for it."),
        ("md", "**Parking**\n\nThere are forty spaces.\n\n**Lost property**\n\nAsk at the front desk for it."),
        ("md", "- **Parking:** There are forty spaces.\n- **Lost property:** Ask at the front desk for it."),
        ("csv", "Parking,There are forty spaces.\nLost property,Ask at the front desk for it."),
        ("csv", "Subject,Details\nParking,There are forty spaces.\nLost property,Ask at the front desk for it."),
    ],
)
def test_a_subject_stands_for_a_question(imported, suffix, content):
    assert imported(**{suffix: content}).pairs == {
        "Parking": "There are forty spaces.",
        "Lost property": "Ask at the front desk for it.",
    }


def test_a_question_with_no_answer_does_not_borrow_the_next_ones(imported):
    result = imported(md="## Is there a crèche?\n## Is there a café?\nYes, upstairs.")
    assert result.pairs == {"Is there a café?": "Yes, upstairs."}
    assert result.unplaced == ["Is there a crèche?"]


def test_the_answer_to_a_struck_question_is_not_added_to_the_one_before(imported):
    result = imported(md="## Is there a café?\nYes, upstairs.\n## ~~Is there a crèche?~~\nIt opens at ten.")
    assert result.pairs == {"Is there a café?": "Yes, upstairs."}
    assert result.unplaced == ["It opens at ten."]


@pytest.mark.parametrize(
    "second",
    [
        '<h3 class="faq-q">Is there a bar?</h3><div class="faq-a" hidden>SECRET</div>',
        '<h3 class="faq-q">Is there a bar?</h3><div class="faq-a" hidden>SECRET</div><div class="faq-a">No more.</div>',
        '<div hidden><button aria-controls="x">Is there a bar?</button><div id="x">SECRET</div></div>',
        "<details hidden><summary>Is there a bar?</summary>SECRET</details>",
        '<button aria-controls="x">A bar?</button><div id="x" style="text-decoration:line-through">SECRET</div>',
        '<style>#x{text-decoration:line-through}</style><button aria-controls="x">A bar?</button><p id="x">SECRET</p>',
        '<h3>Is there a bar?</h3><p>It is in <span style="background:black">SECRET</span> street.</p>',
        '<h3>Is there a bar?</h3><del>SECRET</del><script type="application/ld+json">'
        '{"name": "Is there a bar?", "acceptedAnswer": {"text": "SECRET"}}</script>',
    ],
)
def test_what_an_author_hid_is_not_taken_for_a_shut_panel(imported, second):
    shown = '<h3 class="faq-q">Is there a {0}?</h3><div class="faq-a">The {0} is upstairs.</div>'
    result = imported(html=shown.format("shop") + shown.format("café") + second)
    assert result.pairs["Is there a café?"] == "The café is upstairs."
    assert "SECRET" not in str(result.pairs) + str(result.report)


def test_tabs_are_the_topics_of_their_panels(imported):
    tabs = '<button role="tab" aria-controls="a">Visiting</button><button role="tab" aria-controls="b">Eating</button>'
    panel = '<div role="tabpanel" id="{}" hidden><h3>{}</h3><p>{}</p></div>'
    panels = panel.format("a", "Is it free?", "Entry is free.") + panel.format("b", "Can I picnic?", "Outside only.")
    assert imported(html=f'<div role="tablist">{tabs}</div>{panels}').topics == {
        "Is it free?": "Visiting",
        "Can I picnic?": "Eating",
    }


def test_a_question_about_cookies_or_the_menu_is_not_furniture(imported):
    item = '<div id="{0}"><h3>Do you use {0}?</h3><p>We accept orders for {0}.</p><a href="/">Café</a></div>'
    assert list(imported(html=item.format("cookies") + item.format("menu")).pairs) == [
        "Do you use cookies?",
        "Do you use menu?",
    ]


def test_a_long_answer_in_a_table_stays_in_its_row(imported):
    long = "Walk up the hill. " * 30
    rows = f"<tr><td>Travel<td>Where is it?<td><p>{long}</p><ul><li>Bus 4</ul><tr><td>Food<td>Is there tea?<td>Always."
    result = imported(html=f"<table><tr><th>Category<th>Question<th>Answer{rows}<tr><td>Food<td>Cake?<td></table>")
    assert result.pairs == {"Where is it?": f"{long}Bus 4.", "Is there tea?": "Always."}
    assert list(result.topics.values()) == ["Travel", "Food"]
    assert result.unplaced == ["Cake?"]


def test_bold_lines_are_told_apart_by_what_they_say_and_what_follows_them(imported):
    lines = "**Tickets**|**Do you take cash?**|**Yes**|**I have lost my ticket.**|Ask at the gate.|**Please note**"
    lines += "|Bring a receipt.|**Travel**|**Where are you?**|**By bus**|Take the 4.|**By car**|Use the A12."
    result = imported(md=lines.replace("|", "\n\n"))
    assert result.pairs == {
        "Do you take cash?": "Yes",
        "I have lost my ticket.": "Ask at the gate. Please note: Bring a receipt.",
        "Where are you?": "By bus: Take the 4. By car: Use the A12.",
    }
    assert list(result.topics.values()) == ["Tickets", "Tickets", "Travel"]


def test_the_last_answer_ends_with_the_box_that_holds_the_questions(imported):
    faq = "<p><b>Is it free?</b></p><p>It is £9.</p><p><b>Is it far?</b></p><p>A mile.</p>"
    assert imported(html=f"<div>{faq}</div><div>Registered charity 12345</div>").pairs["Is it far?"] == "A mile."


def test_the_word_on_a_toggle_is_not_part_of_its_question(imported):
    opener = '<button aria-controls="a"><span>Can I keep hens?</span><span>Show</span></button>'
    assert imported(html=f'<h2>{opener}</h2><p id="a" hidden>Up to six.</p>').pairs == {
        "Can I keep hens?": "Up to six."
    }


@pytest.mark.parametrize("suffix", ["docx", "pdf"])
def test_long_answers_run_over_pages_in_prose_and_in_a_table(imported, libreoffice, tmp_path, suffix):
    steps = "Go past the door marked {0} and keep to the left of the long corridor until it ends. "
    faq = {f"How do I reach gate {gate}?": (steps.format(gate) * (2 + gate % 7)).strip() for gate in range(1, 25)}
    layouts = {
        "prose": "".join(f"<p><b>{question}</b></p><p>{answer}</p>" for question, answer in faq.items()),
        "table": "<table border=1 width=100%><thead><tr><th width=30%>Question<th>Answer</thead>"
        + "".join(f"<tr valign=top><td>{question}<td>{answer}" for question, answer in faq.items())
        + "</table>",
    }
    pages = [tmp_path / f"{name}.html" for name in layouts]
    for page in pages:
        page.write_text(f"<html><body>{layouts[page.stem]}</body></html>")
    for path in libreoffice(suffix, *pages):
        assert imported(path).pairs == faq, path.name


def test_a_floor_that_heads_each_page_is_not_a_running_head(imported, libreoffice, tmp_path):
    names = ["Archive", "Chapel", "Gallery"]
    page = '<h2 style="page-break-before: always">Level {}</h2><p>{}</p>'
    (tmp_path / "floors.html").write_text("<html><body>" + "".join(page.format(*pair) for pair in enumerate(names, 1)))
    result = imported(*libreoffice("pdf", tmp_path / "floors.html"))
    assert result.facts == {name: {"floor": f"level {level}"} for level, name in enumerate(names, 1)}


def test_a_question_within_a_question_is_read_once(imported):
    item = "<details><summary><h3>{}</h3></summary>{}</details>"
    page = item.format("Is it free?", "It is £2.") + item.format("<dt>Is it far?</dt>", "A mile.")
    assert imported(html=page).pairs == {"Is it free?": "It is £2.", "Is it far?": "A mile."}
