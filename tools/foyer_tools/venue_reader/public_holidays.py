"""The public holidays of the place where a venue is."""

from datetime import date
from importlib.resources import files

from foyer.core.venue import Settings

YEARS_AHEAD = 6
_MOST_PEOPLES = {"GB": "GB-ENG"}  # the package lists for the whole country only the days that all its parts keep


def region_of(settings: Settings) -> str:
    """As set, or else the country of the time zone. Empty if neither shows it."""
    if settings.holidays:
        return settings.holidays
    table = files("tzdata").joinpath("zoneinfo", "zone.tab").read_text(encoding="utf-8")
    rows = (line.split("\t") for line in table.splitlines() if not line.startswith("#"))
    country = next((row[0] for row in rows if row[2] == settings.timezone), "")
    return _MOST_PEOPLES.get(country, country)


def holidays_in(region: str) -> tuple[date, ...]:
    """From this year on. Raises ValueError if the region is not known."""
    import holidays  # slow to import

    country, _, part = region.upper().partition("-")
    years = range(date.today().year, date.today().year + YEARS_AHEAD + 1)
    try:
        listed = holidays.country_holidays(country, subdiv=part or None, years=years)
    except NotImplementedError:
        raise ValueError('is not a country or a part of one; write its code, as "US", "GB-SCT" or "DE-BY"') from None
    # Some countries list every Sunday.
    sundays = [day for day in listed if day.weekday() == 6]
    return tuple(sorted(set(listed).difference(sundays if len(sundays) > 50 * len(years) else ())))
