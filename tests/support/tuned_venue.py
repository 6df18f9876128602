"""The smallest venue that is tuned. Tests share it, so that it is tuned only once."""

from support.venues import write_venue

SHAPES = (
    "How do I {}?|I want to {}|What is the way to {}?|Teach me to {}|I have never had to {}|Is it hard to {}?|"
    "Show me how to {}|I must {} today|What do I need to {}?|Explain how to {}"
)
TASKS = {"temper": "temper a chisel", "warp": "warp a loom", "graft": "graft an apple tree"}


def write_tuned_venue(folder, shapes=SHAPES, more=""):
    rows = (f"{id},Page {id}.,{shape.format(task)}\n" for id, task in TASKS.items() for shape in shapes.split("|"))
    return write_venue(folder, answers="id,answer,questions\n" + "".join(rows) + more)
