"""One model-written FAQ, laid out in each way that venues do, gives the same answers."""

import json

import pytest

FAQ = {
    "Where can I park?": "There are forty spaces behind the hall, and the first two hours cost nothing at all.",
    "Is there a lift?": "It is beside the shop. Ask us for the key.",
    "Can I bring my dog into the reading room if it is small and I carry it in a bag?": "Only assistance dogs.",
}


def each(template, between="\n"):
    return between.join(template.format(q=q, a=a, n=n) for n, (q, a) in enumerate(FAQ.items(), 1))


def hiding(selector, body):
    return f"<style>{selector} {{ display: none }}</style>{body}"


def for_search_engines(faq):
    listed = [{"@type": "Question", "name": q, "acceptedAnswer": {"text": f"<p>{a}</p>"}} for q, a in faq.items()]
    graph = {"@graph": [{"@type": "WebSite", "name": "Hall"}, {"@type": "FAQPage", "mainEntity": listed}]}
    return f'<script type="application/ld+json">{json.dumps(graph)}</script>'


SHAPES = {
    "headings": ("html", each("<h3>{q}</h3><p>{a}</p>")),
    "numbered headings": ("html", each("<h2>{n}. {q}</h2>{a}")),
    "bold paragraphs": ("html", each("<p><strong>{q}</strong></p><p>{a}</p>")),
    "bold and a break": ("html", f"<div>{each('<b>{q}</b><br>{a}', '<br><br>')}</div>"),
    "bold in one line": ("html", each("<p><b>{q}</b> {a}</p>")),
    "bold in a list": ("html", f"<ol>{each('<li><b>{q}</b> {a}</li>')}</ol>"),
    "italics": ("html", each("<p><em>{q}</em></p><p>{a}</p>")),
    "bold labels": ("html", each("<p><b>Q:</b> {q}<br><b>A:</b> {a}</p>")),
    "all in bold labels": ("html", each("<p><b>Q{n}. {q}</b></p><p>A{n}. {a}</p>")),
    "details": ("html", each("<details><summary>{q} <span>+</span></summary>{a}</details>") + "<p>Follow us.</p>"),
    "dl": ("html", f"<dl>{each('<dt>{q}</dt><dd>{a}</dd>')}</dl><p>Follow us.</p>"),
    "dl that a script opens": ("html", hiding("dd", f"<dl>{each('<dt>{q}</dt><dd>{a}</dd>')}</dl>")),
    "aria accordion": ("html", each('<button aria-controls="p{n}">{q}</button><div id="p{n}" hidden>{a}</div>')),
    "button accordion": ("html", hiding(".body", each('<button>{q}</button><div class="body"><p>{a}</p></div>'))),
    "button with no style sheet": ("html", each("<h3><button>{q}</button></h3><div>{a}</div>")),
    "checkbox accordion": (
        "html",
        "<style>.tab { max-height: 0; overflow: hidden }</style>"
        + each('<div><input type="checkbox" id="c{n}"><label for="c{n}">{q}</label><div class="tab">{a}</div></div>'),
    ),
    "class accordion": (
        "html",
        each('<div class="faq"><div class="faq-question">{q}</div><div style="display:none">{a}</div></div>'),
    ),
    "aria-hidden panels": ("html", each('<h4 class="toggle">{q}</h4><div aria-hidden="true">{a}</div>')),
    "JSON-LD alone": ("html", for_search_engines(FAQ) + '<div id="app"></div>'),
    "JSON-LD and empty panels": ("html", for_search_engines(FAQ) + each("<h3>{q}</h3><div></div>")),
    "JSON-LD that is stale": (
        "html",
        for_search_engines(dict.fromkeys([*FAQ, "Is it free?"], "Old.")) + each("<h3>{q}</h3><p>{a}</p>"),
    ),
    "contents with no links": ("html", f"<ul>{each('<li>{q}</li>')}</ul><p>Read on.</p>" + each("<h3>{q}</h3>{a}")),
    "table": ("html", f"<table>{each('<tr><td>{q}</td><td>{a}</td></tr>')}</table>"),
    "table of one column": ("html", f"<table>{each('<tr><td><b>{q}</b></td></tr><tr><td>{a}</td></tr>')}</table>"),
    "table of labels": (
        "html",
        f"<table>{each('<tr><td>Q</td><td>{q}</td></tr><tr><td>A</td><td>{a}</td></tr>')}</table>",
    ),
    "table for layout": (
        "html",
        f"<table><tr><td><a href=/>Home</a></td><td>{each('<p><b>{q}</b></p><p>{a}</p>')}</td></tr></table>",
    ),
    "Markdown headings": ("md", each("## {q}\n{a}")),
    "Markdown lists": ("md", each("- {q}\n  - {a}")),
    "Markdown quotes": ("md", each("**{n}. {q}**\n\n> {a}\n")),
    "Markdown lines": ("md", each("{q}\n{a}")),
    "Markdown labels": ("md", each("Q: {q}\nA: {a}")),
    "Markdown table": ("md", "| Query | Our reply |\n|--|--|\n" + each("| {q} | {a} |")),
    "lines": ("txt", each("{q}\n{a}")),
    "paragraphs": ("txt", each("{q}\n\n{a}", "\n\n")),
    "labels": ("txt", each("Q: {q}\nA: {a}")),
    "labels with stops": ("txt", each("Q. {q}\nA. {a}", "\n\n")),
    "labels in one line": ("txt", each("Q{n}: {q} A{n}: {a}")),
    "labels spelt out": ("txt", each("Question {n}:\n{q}\nAnswer:\n{a}", "\n\n")),
    "numbers": ("txt", each("{n}) {q}\n    {a}")),
    "one line each": ("txt", each("{q} {a}")),
    "one line with a dash": ("txt", each("- {q} - {a}")),
    "tabs": ("txt", each("{q}\t{a}")),
    "usual headings": ("csv", "Question,Answer\n" + each('"{q}","{a}"')),
    "other headings": ("csv", "Our FAQ\n\nNo.;Response;What visitors ask\n" + each("{n};{a};{q}")),
    "unknown headings": ("csv", "Heard,Told\n" + each('"{q}","{a}"')),
    "no headings": ("csv", each('{n},"{q}","{a}"')),
    "no headings, with semicolons": ("csv", each("{q};{a}")),
    "one column": ("csv", each('"{q}"\n"{a}"')),
    "labelled rows": ("csv", each('Q,"{q}"\nA,"{a}"')),
    "tab-separated": ("tsv", each("{q}\t{a}")),
}


@pytest.mark.parametrize(("suffix", "content"), SHAPES.values(), ids=SHAPES)
def test_each_shape_gives_the_same_answers(imported, suffix, content):
    result = imported(**{suffix: content})
    assert result.pairs == FAQ
    assert set(result.topics.values()) == {""}


@pytest.mark.parametrize("suffix", ["docx", "pdf"])
def test_so_does_each_that_libreoffice_saves(imported, libreoffice, tmp_path, suffix):
    names = ["headings", "bold paragraphs", "bold in one line", "bold in a list", "italics", "bold labels", "table"]
    pages = [tmp_path / f"{name}.html" for name in names]
    for page in pages:
        page.write_text(f"<html><body>{SHAPES[page.stem][1]}</body></html>")
    saved = libreoffice(suffix, *pages)
    assert {path.stem: imported(path).pairs for path in saved} == dict.fromkeys(names, FAQ)
