"""What the preview of an import shows."""

from typing import Any

from parlor.office.imports.running import Report, player_names


def preview_context(report: Report) -> dict[str, Any]:
    names = player_names(report.games)
    games = [
        {
            "game": game,
            "seats": [
                (game.ranks[at], names.get(player.member_id, player.name), game.tenths and game.tenths[at])
                for at, player in enumerate(game.players)
            ],
        }
        for game in report.games
    ]
    return {"report": report, "games": games}
