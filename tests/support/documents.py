"""Makes small PDF and ZIM files."""

from libzim.writer import Creator, Hint, Item, StringProvider


def pdf(*pages, trailer="", page=""):
    """A PDF with these lines of Helvetica on each page, or drawn by a string of operators."""
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Count {len(pages)} /Kids [{' '.join(f'{4 + 2 * n} 0 R' for n in range(len(pages)))}] >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
    ]
    for lines in pages:
        typed = "BT /F 10 Tf 14 TL 50 800 Td " + " ".join(f"({line}) '" for line in lines) + " ET"
        content = lines if isinstance(lines, str) else typed
        objects.append(
            "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Resources << /Font << /F 3 0 R >> >> "
            f"/Contents {len(objects) + 2} 0 R {page} >>"
        )
        objects.append(f"<< /Length {len(content)} >>\nstream\n{content}\nendstream")
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, text in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{text}\nendobj\n"
    ending = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R {trailer} >>\nstartxref\n{len(body)}\n%%EOF"
    return (body + table + ending).encode("cp1252")


class _Article(Item):
    def __init__(self, title, body):
        super().__init__()
        self.title, self.body = title, body

    def get_path(self):
        return self.title.replace(" ", "_")

    def get_title(self):
        return self.title

    def get_mimetype(self):
        return "text/html"

    def get_contentprovider(self):
        return StringProvider(f"<html><head><title>{self.title}</title></head><body>{self.body}</body></html>")

    def get_hints(self):
        return {Hint.FRONT_ARTICLE: True}


def write_zim(path, articles, redirects=None, full_text=True):
    with Creator(path).config_indexing(full_text, "eng").config_nbworkers(1).config_verbose(False) as creator:
        creator.add_metadata("Language", "eng")
        for title, body in articles.items():
            creator.add_item(_Article(title, body))
        for title, target in (redirects or {}).items():
            creator.add_redirection(title, title, target.replace(" ", "_"), {Hint.FRONT_ARTICLE: True})
