"""The ranking of members, for any dates and rule profile."""

import datetime
from typing import Any, cast

from django import forms
from django.http import QueryDict
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext

from parlor.office.reports.filters import SpanForm
from parlor.office.reports.listings import Column, Linked, Listing, Worded, numbers, report_page
from parlor.spreadsheets.writing import Row
from parlor.web.fields import NumberField
from parlor.wording.rankings import figure_text, measure_name, measure_note
from parlor.wording.values import describe_place
from rules.rankings.ranking import LONGEST_RUN, PERCENTAGES, Measure, Ranking
from rules.rankings.ranking import Row as RankedRow
from tables.core import limits
from tables.core.errors import BadInput
from tables.core.limits import YEARS
from tables.kiosks.rankings import shown_measures, usual_least_games
from tables.kiosks.settings import settings_of
from tables.members.rankings import MOST_GAMES, public_names, ranking_of
from tables.members.record import first_game_date, rule_sets_of
from tables.models import Member, Staff
from tables.reports.spans import Span

# More than a house has players, so that one print has them all.
PAGE_ROWS = 2000


class RankingForm(SpanForm):
    most_dates = None

    rules = forms.ChoiceField(label=gettext_lazy("Rules"))
    least_games = NumberField(label=gettext_lazy("Games needed"), required=False)
    run = NumberField(label=gettext_lazy("Games in a run"))
    by = forms.ChoiceField(choices=[(one.value, one.value) for one in Measure], required=False)
    public = forms.BooleanField(required=False)

    def __init__(self, staff: Staff, query: QueryDict, **options: Any) -> None:
        self.settings, self.rule_sets = settings_of(staff.house), rule_sets_of(staff.house)
        super().__init__(staff, query, **options)
        choices = [(key, one.profile.name) for key, one in self.rule_sets.items()]
        cast(forms.ChoiceField, self.fields["rules"]).choices = choices
        is_hidden = {"rules": len(choices) == 1, "run": self.data.get("by") != Measure.BEST_RUN}
        for name in ("by", "public", *filter(is_hidden.get, is_hidden)):
            self.fields[name].widget = forms.HiddenInput()

    def defaults(self, given: dict[str, str]) -> dict[str, Any]:
        own = {"rules": next(iter(self.rule_sets)), "run": self.settings.run}
        return {**super().defaults(given), **own, "by": next(iter(shown_measures(self.settings)), "")}

    def clean(self) -> None:
        super().clean()
        for name, most in (("least_games", MOST_GAMES), ("run", LONGEST_RUN)):
            if (number := self.cleaned_data.get(name)) is not None:
                try:
                    limits.checked_number(number, name, most=most)
                except BadInput as refusal:
                    self.add_error(name, refusal.message)

    def shortcuts(self) -> list[tuple[str, Span]]:
        month = Span.month_of(self.today)
        first = max(first_game_date(self.house) or self.today, datetime.date(YEARS[0], 1, 1))
        return [
            (_("This month"), month),
            (_("Last month"), month.before()),
            (pgettext("kiosk", "This year"), Span.year_of(self.today)),
            (pgettext("kiosk", "All time"), Span(min(first, self.today), self.today)),
        ]


@report_page("rankings", RankingForm)
def rankings(form: RankingForm) -> Listing:
    asked, period = form.cleaned_data, (form.span.first, form.span.last)
    rules, is_public, run = form.rule_sets[asked["rules"]], asked["public"], asked["run"]
    usual = usual_least_games(form.settings, period)
    form.fields["least_games"].widget.attrs["placeholder"] = usual
    ranking = ranking_of(
        rules.rule_set,
        period,
        Measure(asked["by"]) if asked["by"] else None,
        least_games=asked["least_games"] or usual,
        run=run,
        is_public=is_public,
    )
    table = _Table(form, ranking, rules.profile.players)
    return Listing(
        _("Ranking: %(measure)s") % {"measure": measure_name(ranking.measure, run)},
        table.columns(),
        table.source,
        lambda batch: [table.row(one) for one in batch],
        note=measure_note(ranking.measure),
        template="office/reports/rankings.html",
        context={
            "filters": [rules.profile.name, f"{_('Games needed')} {ranking.least_games}"],
            "measures": [(one.value, measure_name(one, run)) for one in Measure],
            "ranking": ranking,
            "is_public": is_public,
        },
        page_rows=PAGE_ROWS,
    )


class _Table:
    """A public table is for pinning up, so it has few columns, and nothing that leads to a real name."""

    def __init__(self, form: RankingForm, ranking: Ranking, players: int) -> None:
        self.form, self.ranking, self.is_public = form, ranking, form.cleaned_data["public"]
        self.source = ranking.ranked if self.is_public else [*ranking.ranked, *ranking.unranked]
        records = [ranking.results.records[one.player] for one in self.source]
        self.ranks = range(1, (ranking.results.table_size or players) + 1)
        self.has_uncounted = any(
            one.games != len(record.games) for one, record in zip(self.source, records, strict=True)
        )
        self.others = [one for one in Measure if one != ranking.measure]
        self.numbers = dict(Member.objects.filter(house=form.house).values_list("id", "number"))
        self.public_names = public_names(form.house.id)

    def columns(self) -> list[Column]:
        private = [Column(pgettext("kiosk", "Member number"), on_page=False), Column(_("Listed as"))]
        return [
            Column(pgettext("kiosk", "Rank")),
            Column(_("Name"), wraps=True),
            self._column(self.ranking.measure),
            *numbers(pgettext("kiosk", "Games")),
            *numbers(_("Games counted"), on_page=self.has_uncounted),
            *(self._column(one, on_page=not self.is_public) for one in self.others),
            *numbers(*map(describe_place, self.ranks), on_page=False),
            Column(_("Spread of places")),
            *([] if self.is_public else private),
        ]

    def row(self, one: RankedRow) -> Row:
        record = self.ranking.results.records[one.player]
        places = [record.places[rank] for rank in self.ranks]
        figures = [
            self._figure(one, self.ranking.measure),
            len(record.games),
            one.games,
            *(self._figure(one, measure) for measure in self.others),
            *places,
            " · ".join(map(str, places)),
        ]
        if self.is_public:
            return [one.place, one.name, *figures]
        span, rules = self.form.span, self.form.cleaned_data["rules"]
        query = {"rules": rules, "first": span.first, "last": span.last, "period": "dates"}
        return [
            one.place,
            Linked(one.name, reverse("kiosk:record-sheet", args=[one.player], query=query)),
            *figures,
            self.numbers[one.player],
            Linked(
                self.public_names.get(one.player, _("(not listed)")),
                reverse("kiosk:listing", args=[one.player]),
                True,
            ),
        ]

    def _column(self, measure: Measure, *, on_page: bool = True) -> Column:
        title = measure_name(measure, self.ranking.results.run)
        return Column(f"{title} (%)" if measure in PERCENTAGES else title, is_number=True, on_page=on_page)

    def _figure(self, one: RankedRow, measure: Measure) -> Worded | None:
        figure = self.ranking.results.figure(one.player, measure)
        return None if figure is None else Worded(figure, figure_text(figure, measure).removesuffix("%"))
