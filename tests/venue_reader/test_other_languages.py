"""Tables as Japanese and Continental spreadsheets save them, typed in the venue's own languages."""

from datetime import date, datetime, time

import pytest
from openpyxl import Workbook

from foyer.core.venue import Settings
from foyer_tools.tables.problems import Problems
from foyer_tools.tables.text import decoded
from foyer_tools.venue_reader import read_venue
from foyer_tools.venue_reader.cells import Cells
from foyer_tools.venue_reader.typed_dates import read_days
from foyer_tools.venue_reader.typed_repeats import read_repeats
from foyer_tools.venue_reader.typed_running_days import read_running_days
from foyer_tools.venue_reader.typed_times import read_times
from foyer_tools.venue_reader.typed_words import TypedWords
from support.venues import report, write_venue

MONDAY = date(2027, 3, 1)


def in_languages(*tags):
    return f'timezone = "Europe/Berlin"\nlanguages = {list(tags)}\n'


def each(examples):
    return [(code, text) for code, texts in examples.items() for text in texts.split("|")]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("id,answer\nwifi,Wi-Fiは無料です。①番の表をご覧ください。\n", "cp932"),
        ("days,opens\n月～金,９：００\n日,休館\n", "cp932"),
        ("days,opens\n月,9:00\n", "cp932"),
        ("name;floor\nEntrée;1\nCafé;2\n", "cp1252"),
        ("id;answer\nx;ça va\ny;år\n", "cp1252"),
        ("days,opens\nMon–Fri,it’s 9\n", "cp1252"),
        ("name;price\nÄpfel, Größe 2;£3\n", "cp1252"),
        ("days\n月～金\n", "utf-16"),
    ],
)
def test_encodings(text, encoding):
    assert decoded(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("english", "typed"),
    [
        (
            "Mon-Fri",
            {
                "ja": "月〜金|月～金|月曜日から金曜日まで|月曜-金曜|平日|月火水木金|月・火-金|土日以外",
                "sv": "mån-fre|Måndag–fredag|vardagar|man till fre|må-fr|Mon to Fri",
                "de": "Mo-Fr|Mo.–Fr.|montags bis freitags|von Montag bis Freitag",
                "fr": "lun-ven|du lundi au vendredi|Lun. à ven.|tous les jours sauf le week-end",
                "es": "lunes a viernes|de lunes a viernes|L-V|lun-vie",
            },
        ),
        (
            "Tue-Sun",
            {
                "ja": "火〜日|月曜を除く毎日|毎日（月曜除く）",
                "sv": "tis-sön|alla dagar utom måndagar",
                "de": "Di-So|täglich außer Montag",
                "fr": "mar-dim",
                "es": "mar-dom|todos los días excepto los lunes",
            },
        ),
        (
            "Sat and Sun",
            {"ja": "土日|土、日|土曜日と日曜日", "sv": "lör och sön", "de": "Sa/So", "es": "sábados y domingos"},
        ),
        ("Thu", {"sv": "tor|tors|to|torsdagar", "de": "Do", "ja": "木曜"}),
    ],
)
def test_days(english, typed):
    for code, text in each(typed):
        for languages in ([code], ["en", code]):
            assert TypedWords(languages).reader(read_days)(text) == read_days(english), text


def test_a_day_that_two_languages_read_differently_is_refused():
    with pytest.raises(ValueError, match="German and another in French"):
        TypedWords(["en", "de", "fr"]).reader(read_days)("di")
    assert TypedWords(["fr", "de"]).reader(read_days)("di") == (6,)
    with pytest.raises(ValueError, match="is not days"):
        TypedWords(["en"]).reader(read_days)("lunes")


@pytest.mark.parametrize(
    ("code", "text"),
    each(
        {
            "ja": "2027年3月1日 10時30分|２０２７／３／１　１０：３０|"
            "2027年3月1日(月)午前10時半|令和9年3月1日10:30|27/3/1 10:30",
            "sv": "1 mars 2027 kl. 10.30|måndag den 1 mars 2027 10:30|27-03-01 10:30|1.3.2027 10.30",
            "de": "1.3.2027 10.30 Uhr|01.03.27 10:30|Montag, 1. März 2027 um 10:30 Uhr|1. Mrz 2027, 10.30",
            "fr": "1er mars 2027 à 10h30|lundi 1 mars 2027 10 h 30|01/03/2027 10:30",
            "es": "1 de marzo de 2027 a las 10:30|lunes, 1 mar 2027 10.30 h|1/3/2027 10:30",
        }
    ),
)
def test_dates_with_times(code, text):
    assert Cells(Settings(languages=(code,)), (), Problems()).first_moment(text) == datetime(2027, 3, 1, 10, 30)


@pytest.mark.parametrize(
    ("languages", "text", "cause"),
    [
        (("ja",), "2027年3月1日(火)", "day of the week"),
        (("ja",), "3月1日", "not a whole date"),
        (("de",), "31.2.2027", "not a whole date"),
        (("en", "de"), "1/3/2027", "day or month first"),
    ],
)
def test_doubtful_dates(languages, text, cause):
    with pytest.raises(ValueError, match=cause):
        Cells(Settings(languages=languages), (), Problems()).first_moment(text)


@pytest.mark.parametrize(
    ("english", "typed"),
    [
        ("weekly", {"ja": "毎週", "sv": "varje vecka", "de": "wöchentlich", "fr": "hebdomadaire", "es": "semanal"}),
        ("every Tuesday", {"ja": "毎週火曜日", "sv": "tisdagar", "de": "jeden Dienstag", "fr": "tous les mardis"}),
        ("fortnightly", {"ja": "隔週", "sv": "varannan vecka", "de": "alle 2 Wochen", "es": "cada dos semanas"}),
        (
            "first and third Tuesday of the month",
            {
                "ja": "毎月第1・第3火曜日|第1、3火曜",
                "sv": "första och tredje tisdagen i månaden",
                "de": "jeden 1. und 3. Dienstag im Monat",
                "fr": "le 1er et 3e mardi du mois",
                "es": "primer y tercer martes de cada mes",
            },
        ),
    ],
)
def test_repeats(english, typed):
    for code, text in each(typed):
        read = TypedWords([code]).reader(lambda words: read_repeats(words, MONDAY))
        assert read(text) == read_repeats(english, MONDAY), text


@pytest.mark.parametrize(
    ("code", "times", "days"),
    [
        ("ja", "7時から8時まで30分ごと", "日祝"),
        ("ja", "７：００、７：３０、８：００", "日曜・祝日"),
        ("sv", "var 30:e minut från 7.00 till 8.00", "sön och helgdagar"),
        ("de", "alle 30 Minuten von 7 bis 8 Uhr", "sonn- und feiertags"),
        ("fr", "toutes les 30 minutes de 7h à 8h", "dimanches et jours fériés"),
        ("es", "cada 30 minutos de 7:00 a 8:00", "domingos y festivos"),
    ],
)
def test_departures(code, times, days):
    words = TypedWords([code])
    assert words.reader(lambda text: read_times(text, None, False))(times) == [420, 450, 480]
    running = words.reader(lambda text: read_running_days(text, date.fromisoformat))(days)
    assert (running.weekdays, running.on_holidays) == ((6,), True)


@pytest.mark.parametrize(
    ("code", "encoding", "rows"),
    [
        ("ja", "cp932", "月～金,９時３０分,午後５時\n土,18:00～25:00,\n日,休館,"),
        ("sv", "cp1252", "mån-fre;kl 9.30;17\nlör;18–01;\nsön;Stängt;"),
        ("de", "cp1252", "Mo-Fr;9.30 Uhr;17 Uhr\nSa;von 18:00 bis 01:00 Uhr;\nSo;Ruhetag;"),
        ("fr", "cp1252", "lun-ven;9h30;17h\nsam;de 18h à 01h;\ndim;fermé;"),
        ("es", "cp1252", "lunes a viernes;9,30;17:00 h\nsábado;de 18:00 a 01:00;\ndomingo;cerrado;"),
    ],
)
def test_hours(tmp_path, code, encoding, rows):
    table = f"days,opens,closes\n{rows}\n" if code == "ja" else f"days;opens;closes\n{rows}\n"
    for languages in ([code], ["en", code]):
        venue = read_venue(write_venue(tmp_path, venue=in_languages(*languages), hours=table.encode(encoding)))
        assert [(row.days, row.opens, row.closes) for row in venue.hours] == [
            ((0, 1, 2, 3, 4), time(9, 30), time(17)),
            ((5,), time(18), time(1)),
            ((6,), None, None),
        ]


def test_an_hour_that_may_be_the_afternoon_is_refused_in_japanese_too(tmp_path):
    write_venue(tmp_path, venue=in_languages("ja"), hours="days,opens,closes\n月,9時,5時\n火,あした,17時\n")
    first, second = report(tmp_path)
    assert "could be am or pm" in first
    assert "`あした` is not a time" in second


def test_a_workbooks_numbers_take_the_marks_of_their_columns_language(tmp_path):
    book = Workbook()
    book.active.title = "lexicon"
    book.active.append(["kind", "name", "price", "price:en"])
    book.active.append(["Raum", "Saal", 1250.5, 1250.5])
    for cell in ("C2", "D2"):
        book.active[cell].number_format = '#,##0.00 "€"'
    book.save(write_venue(tmp_path, venue=in_languages("de", "en")) / "venue.xlsx")
    venue = read_venue(tmp_path)
    assert [one.lexicon[0].facts["price"] for one in (venue, *venue.editions)] == ["1.250,50 €", "1,250.50 €"]
