"""One folder for each engine that turns sound into words. `interface.py` says what an engine must do."""

ENGINES = {
    "moonshine": "foyer.hearing.recognisers.moonshine.recogniser:MoonshineRecogniser",
    "moonshine-base": "foyer.hearing.recognisers.moonshine.recogniser:ThoroughMoonshineRecogniser",
    "sphinx": "foyer.hearing.recognisers.sphinx.recogniser:SphinxRecogniser",
}
