import gettext
import io

import pytest
from django.core.management import CommandError, call_command

from parlor.translations import review
from parlor.translations.catalogs import COMPILED, CatalogError, compile_if_stale
from parlor.translations.extraction import extract


def write(folder, name, text):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def entry(id, translation):
    return f'msgid "{id}"\nmsgstr "{translation}"\n\n'


def found_in(path):
    return [(*use.id, use.plural, use.line) for use in extract([path]).values()]


def kinds_of_problem(folder):
    return [problem.split(":")[0] for problem in review.problems(extract([folder]), folder)]


def compiled(folder):
    compile_if_stale(folder)
    return gettext.GNUTranslations(io.BytesIO((folder / COMPILED).read_bytes()))


def test_every_message_is_translated_once_and_every_translation_is_used():
    uses = extract(review.project_sources())

    assert uses
    assert list(review.problems(uses)) == []


def test_messages_are_found_in_python(tmp_path):
    source = """\
_("Joined " "text")
translation.gettext_lazy("Lazy"), gettext_noop("Later"), _(variable)
ngettext("A game", "Games", n)
f"{pgettext_lazy('day', 'Close')}"
"""
    assert found_in(write(tmp_path, "code.py", source)) == [
        (None, "Joined text", None, 1),
        (None, "Lazy", None, 2),
        (None, "Later", None, 2),
        (None, "A game", "Games", 3),
        ("day", "Close", None, 4),
    ]


def test_messages_are_found_in_templates(tmp_path):
    source = """\
{% translate "It's (not) over" %} {% translate "Close" context "day" %} _("plain text")
{% include "x.html" with label=_("Label") %} {{ name|default:_("Nobody") }}
{% blocktranslate trimmed with n=rate %}
  Tax at
  {{ n }}%
{% endblocktranslate %}
{% blocktranslate count n=games %}A game{% plural %}{{ n }} games{% endblocktranslate %}
{% comment %}{% translate "Hidden" %}{% endcomment %}
"""
    assert found_in(write(tmp_path, "page.html", source)) == [
        (None, "It's (not) over", None, 1),
        ("day", "Close", None, 1),
        (None, "Label", None, 2),
        (None, "Nobody", None, 2),
        (None, "Tax at %(n)s%%", None, 3),
        (None, "A game", "%(n)s games", 7),
    ]


def test_catalogs_without_headers_are_merged(tmp_path):
    write(tmp_path, "a.po", entry("10% discount", "1割引") + 'msgctxt "day"\n' + entry("Close", "締め"))
    write(tmp_path, "b.po", 'msgid "A game"\nmsgid_plural "%d games"\nmsgstr[0] "%d回"\n')

    catalog = compiled(tmp_path)

    assert catalog.gettext("10% discount") == "1割引"
    assert catalog.pgettext("day", "Close") == "締め"
    assert catalog.ngettext("A game", "%d games", 2) == "%d回"


def test_compiling_happens_only_when_a_catalog_has_changed_or_gone(tmp_path):
    write(tmp_path, "a.po", entry("Table", "卓"))
    second = write(tmp_path, "b.po", entry("Seat", "席"))
    compile_if_stale(tmp_path)
    first_file = (tmp_path / COMPILED).stat().st_ino

    compile_if_stale(tmp_path)
    assert (tmp_path / COMPILED).stat().st_ino == first_file

    write(tmp_path, "a.po", entry("Table", "雀卓"))
    assert compiled(tmp_path).gettext("Table") == "雀卓"

    second.unlink()
    assert compiled(tmp_path).gettext("Seat") == "Seat"


def test_a_broken_catalog_is_named(tmp_path):
    write(tmp_path, "broken.po", 'msgid "Table"\nmsgstring "卓"\n')

    with pytest.raises(CatalogError, match=r"broken\.po"):
        compile_if_stale(tmp_path)


@pytest.mark.parametrize(
    ("catalog", "expected"),
    [
        (entry("Table", "卓"), []),
        ("", ["missing"]),
        (entry("Table", ""), ["missing"]),
        ("#, fuzzy\n" + entry("Table", "卓"), ["missing"]),
        ('msgctxt "x"\n' + entry("Table", "卓"), ["missing", "unused"]),
        (entry("Table", "卓") * 2, ["doubled"]),
        (entry("Table", "卓") + entry("Table", "表"), ["doubled, differently"]),
        ('msgid "Table"\nmsgid_plural "Tables"\nmsgstr[0] "卓"', ["mismatched placeholders or plural"]),
    ],
)
def test_each_fault_in_a_catalog_is_reported(tmp_path, catalog, expected):
    write(tmp_path, "code.py", '_("Table")')
    write(tmp_path, "a.po", catalog)

    assert kinds_of_problem(tmp_path) == expected


@pytest.mark.parametrize(
    ("id", "translation", "fits"),
    [
        ("%(a)s to %(b)s", "%(b)sへ%(a)s", True),
        ("10% discount", "10%引き", True),
        ("%(a)s to %(b)s", "%(a)s", False),
        ("%(a)s", "%(a)", False),
        ("%(a)s%%", "%(a)s%", False),
        ("%s of %d", "%dの%s", False),
        ("{name} won", "{nmae}の勝ち", False),
    ],
)
def test_placeholders_must_match(tmp_path, id, translation, fits):
    write(tmp_path, "code.py", f"_({id!r})")
    write(tmp_path, "a.po", entry(id, translation))

    assert (kinds_of_problem(tmp_path) == []) is fits


def test_tidying_drops_the_unused_and_agreeing_doubles_and_keeps_the_rest(tmp_path):
    write(tmp_path, "code.py", '_("Table"), _("%d seats")')
    disagreeing = "# Seating\n" + entry("%d seats", "%d席") + entry("%d seats", "%d人")
    first = write(tmp_path, "a.po", entry("Table", "卓") + entry("Gone", "無"))
    second = write(tmp_path, "b.po", disagreeing + entry("Table", "卓"))

    assert review.tidy(extract([tmp_path]), tmp_path) == 2
    assert first.read_text(encoding="utf-8") + "\n" == entry("Table", "卓")
    assert second.read_text(encoding="utf-8") + "\n" == disagreeing


def test_missing_messages_are_printed_ready_to_fill(tmp_path):
    source = '_("Parlor has stopped."), pgettext("x", \'A "new" one\'), ngettext("A yak", "%d yaks", n)'
    out = io.StringIO()

    call_command("messages", "--missing", write(tmp_path, "code.py", source), stdout=out)

    assert out.getvalue() == (
        'msgctxt "x"\nmsgid "A \\"new\\" one"\nmsgstr ""\n\n'
        'msgid "A yak"\nmsgid_plural "%d yaks"\nmsgstr[0] ""\n'
    )


def test_a_mistyped_path_is_not_taken_for_a_translated_one(tmp_path):
    with pytest.raises(CommandError, match="does not exist"):
        call_command("messages", "--missing", tmp_path / "absent")
