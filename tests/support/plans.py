"""Model-written floor plans, and a person's hand on the studio's Plans tab."""

import io

from PIL import Image, ImageDraw
from playwright.sync_api import expect


def floor_plan(kind="PNG", pages=1):
    picture = Image.new("RGB", (900, 600), "white")
    pen = ImageDraw.Draw(picture)
    for room in ((30, 30, 870, 570), (30, 30, 380, 240), (520, 30, 870, 240), (30, 360, 330, 570)):
        pen.rectangle(room, outline="black", width=4)
    more = {"save_all": True, "append_images": [picture.rotate(180)] * (pages - 1)} if pages > 1 else {}
    picture.save(saved := io.BytesIO(), kind, **more)
    return saved.getvalue()


class Hand:
    def __init__(self, page):
        self.page = page

    def add_plan(self, name, content, title, number=None):
        self.page.click("#add-plan")
        self.page.set_input_files("[name=file]", {"name": name, "mimeType": "", "buffer": content})
        expect(self.page.locator("#plan-preview")).to_be_visible()
        if number:
            self.page.fill("[name=page]", str(number))
        self.page.fill("[name=title]", title)
        self.page.get_by_role("button", name="Add it").click()
        expect(self.page.get_by_role("button", name=title, exact=True)).to_have_attribute("aria-pressed", "true")

    def show(self, title):
        button = self.page.get_by_role("button", name=title, exact=True)
        button.click()
        expect(button).to_have_attribute("aria-pressed", "true")

    def tool(self, name):
        self.page.locator("#tools label", has_text=name).click()

    def at(self, x, y):
        expect(self.page.locator("#sheet")).to_have_attribute("aria-busy", "false")
        box = self.page.locator("#sheet").bounding_box()
        return box["x"] + box["width"] * x / 100, box["y"] + box["height"] * y / 100

    def click(self, *spots):
        for spot in spots:
            self.page.mouse.click(*self.at(*spot))

    def place(self, tool, name, spot):
        self.tool(tool)
        self.click(spot)
        self.page.fill("#mark-dialog input", name)
        self.page.keyboard.press("Enter")
        expect(self.mark(name)).to_be_visible()

    def mark(self, name):
        return self.page.locator(f'.mark[data-name="{name}"]')
