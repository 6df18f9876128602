"""An invented, model-written venue that fills every column and sets every setting."""

import csv
import io

from foyer_tools.starter.workbook import workbook_bytes

NAME = "Harbour Museum"
SETTINGS = f"""format = 1
name = "{NAME}"
timezone = "Europe/London"
date_order = "day-first"
agent_name = "Marlin"
colour = "#203864"
accent_colour = "#e8b04a"
logo = "plan.svg"
facts = ["The museum was a net loft until 1952."]
speak_when_idle = true
quiet_hours = "21:00-08:00"
staff_code = "2468"
record_sound = true
"""
TABLES = {
    "answers": """id,answer,questions,child_answer,topic,show,mood,from,until,kiosk
wifi,The wifi is free.,Is there wifi? | What is the wifi password? | How do I get online?,Ask a grown-up.,Visit,,pleased
wifi,The wifi is off for repairs.,,,Visit,,sorry,10/03/2027,12/03/2027 17:00
tickets,Entry is £5.,How much is a ticket? | What does entry cost? | Do I have to pay?,,Visit,prices.md
tickets,Pay £5 at the till behind you.,,,Visit,,,,,Café
where,The {place} is on floor {place.floor}.,Where is the {place}? | How do I get to the {place}?,,Finding,plan.svg
hours,{hours},What are your opening hours? | When do you close? | When is the {place} open?,,Visit
events,{events},What is on today? | Are there any events? | What is happening this week?,,Events
""",
    "questions": "question,id\nCan I use the internet?,wifi\nWho won the football?,\n",
    "lexicon": """kind,name,also_called,say_as,floor,map,x,y,link
place,Café,tea room; canteen,,1,plan.svg,20,30.5,https://example.org/cafe
place,Shop,gift shop,,2
place,Quay Gallery,,key gallery,3
""",
    "hours": """place,days,opens,closes,from,until
,Tue-Sun,10:00,17:00
,every day,closed,,25 December 2027,26 December 2027
Café,Mon-Fri,9am,12:30
Café,Sat,18:00,00:30
""",
    "events": """title,starts,ends,place,description,repeats,until
Knot Tying,6 March 2027 10:00,11:30,Quay Gallery,Rope is provided.,weekly,3 April 2027
Boat Show,02/04/2027,04/04/2027
""",
    "kiosks": "name,location,map,x,y\nLobby,by the doors,plan.svg,50,90\nCafé,by the till\n",
}
FILES = {
    "media/plan.svg": '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><rect width="9" height="9"/></svg>\n',
    "documents/prices.md": "# Prices\n\nA family season ticket lasts a year and costs £32.\n",
}


def write_museum(folder, *, xlsx=False, **models):
    """`models` are the settings that choose them."""
    texts = FILES | {"venue.toml": SETTINGS + "".join(f'{name} = "{kind}"\n' for name, kind in models.items())}
    contents = {name: text.encode() for name, text in texts.items()}
    if xlsx:
        tables = {name: list(csv.reader(io.StringIO(text))) for name, text in TABLES.items()}
        contents["venue.xlsx"] = workbook_bytes(tables)
    else:
        contents |= {f"{name}.csv": text.encode("utf-8-sig") for name, text in TABLES.items()}
    for name, content in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder
