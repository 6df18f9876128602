"""Takes a web page's menus, banners, footers and lists of contents out of it."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from foyer_tools.importing.phrases import OPENS_A_PANEL

_BY_ROLE = (
    "nav, footer, dialog, [role=navigation], [role=banner], [role=contentinfo], [role=dialog], [role=alertdialog], "
    "[role=search], [role=menu], [role=menubar], [role=complementary], aside, body > header, body > div > header"
)
_BY_NAME = re.compile(
    r"(?<![a-z])(?:cookies?[-_]?(?:banner|bar|notice|consent|popup|law|message)|consent[-_]?(?:banner|manager)|onetrust"
    r"|cookiebot|cc-window|breadcrumbs?|newsletter[-_]?(?:signup|form)|skip[-_]?link|navbar|masthead"
    r"|(?:main|nav|top|site|mobile|primary)[-_]?(?:menu|nav)|(?:site|page)[-_]?footer|site[-_]?header"
    r"|social[-_]?(?:links|share|icons))(?![a-z])|(?:^| )(?:footer|sidebar|toc|nav|top-?bar)(?: |$)",
    re.IGNORECASE,
)
_ICONS = ".material-icons, .material-symbols-outlined, .sr-only, [class*=visually-hidden], .headerlink"
_LONGEST_BANNER_CHARACTERS = 800


def remove_furniture(page: LexborHTMLParser) -> list[str]:
    """Returns the text of each part that it removed."""
    for node in reversed(page.css(_ICONS)):
        node.decompose()
    for node in reversed(page.css(":is(button, summary, [role=heading]) :is(span, i):not(:first-child)")):
        if OPENS_A_PANEL.fullmatch(node.text()):
            node.decompose()
    whole = len(page.body.text().split()) if page.body else 0
    by_role = {node.mem_id for node in page.css(_BY_ROLE)}
    by_role -= {node.mem_id for node in page.css(":is(details, dd, blockquote) :is(aside, footer)")}
    removed = []
    pending = list(page.body.iter())[::-1] if page.body else []
    while pending:
        node = pending.pop()
        is_named = _BY_NAME.search(f"{node.attributes.get('class') or ''} {node.id or ''}")
        is_suspect = node.mem_id in by_role or is_named or _is_cookie_banner(node) or _is_list_of_links(node)
        if is_suspect and not _holds_the_faq(node, whole):
            removed.append(" ".join(node.text(separator=" ").split()))
            node.decompose()
        else:
            pending += [child for child in node.iter() if child.is_element_node][::-1]
    return list(filter(None, removed))


def _holds_the_faq(node: LexborNode, words_on_page: int) -> bool:
    """Themes give a page's wrapper such classes as `has-main-menu`."""
    has_content = node.css_first("main, details, dt, h2, h3, h4, p") is not None
    return node.tag != "nav" and has_content and len(node.text().split()) > 0.6 * words_on_page


def _is_cookie_banner(node: LexborNode) -> bool:
    if node.tag not in {"div", "section"} or not any(child.tag in {"button", "a"} for child in node.iter()):
        return False
    text = node.text().lower()
    is_asking = "use" in text and "cookies" in text and re.search(r"accept|agree|got it|allow", text)
    return bool(is_asking) and len(text) < _LONGEST_BANNER_CHARACTERS and "?" not in text


def _is_list_of_links(node: LexborNode) -> bool:
    """Links within the page, and nothing else: its contents."""
    if node.tag not in {"ul", "ol"} or len(links := node.css("a[href*='#']:not([role=heading])")) < 2:
        return False
    return "".join(node.text().split()) == "".join("".join(link.text() for link in links).split())
