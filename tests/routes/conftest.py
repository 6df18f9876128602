import pytest

from support.travel import ANSWERS, Place, write_maps

# Both floors have one corridor along y = 50. The kiosk is below it.
BUILDING = {
    "answers": ANSWERS,
    "kiosks": "name,map,x,y\nMain entrance,g.svg,50,90\n",
    "lexicon": """kind,name,also_called,floor,map,x,y
place,Café,,ground,g.svg,20,60
place,Shop,,ground,g.svg,35,40
place,Garden Toilets,,ground,g.svg,95,40
place,Gym,,first,f.svg,80,40
place,Upper Toilets,loo,first,f.svg,45,60
place,Loft,,first,f.svg,10,20
place,Wheelchair Service,,ground,g.svg,60,60
place,Annexe,,,,,
""",
    "waypoints": """name,map,x,y
g20,g.svg,20,50
g35,g.svg,35,50
g50,g.svg,50,50
g60,g.svg,60,50
g95,g.svg,95,50
gs,g.svg,50,40
gl,g.svg,60,40
fs,f.svg,50,40
fl,f.svg,60,40
f45,f.svg,45,50
f50,f.svg,50,50
f60,f.svg,60,50
f80,f.svg,80,50
""",
    "paths": """start,end,by,metres,one_way,closed_from,closed_until
Main entrance,g50,,20,,,
g50,g35,,15,,,
g35,g20,,15,,,
g20,Café,,5,,,
g35,Shop,,5,,,
g50,g60,,10,,,
g60,Wheelchair Service,,5,,,
g60,g95,,35,,,
g95,Garden Toilets,,5,,,
g50,gs,,5,,,
g60,gl,,5,,,
gs,fs,stairs,6,,,
gl,fl,lift,10,,2027-01-06,2027-01-08
fs,f50,,5,,,
fl,f60,,5,,,
f50,f45,,5,,,
f45,Upper Toilets,,5,,,
f45,Loft,stairs,9,,,
f50,f60,,10,,,
f60,f80,,20,,,
f80,Gym,,5,,,
""",
}


@pytest.fixture(scope="session")
def building_files():
    return BUILDING


@pytest.fixture(scope="session")
def building(tmp_path_factory):
    folder = tmp_path_factory.mktemp("building") / "venue"
    write_maps(folder, g=(1000, 500), f=(1000, 500))
    return Place(folder, **BUILDING)
