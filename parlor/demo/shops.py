"""The settings of the sample houses."""

from dataclasses import dataclass, field, replace

from tables.core.features import HouseKind

USUAL_TABLES = 8
LAST_WEEK = (7, 6, 5, 4, 3, 2, 1)


@dataclass(frozen=True)
class Shop:
    name: str
    kind: HouseKind
    tables: int
    # The days of its history, oldest first. Seven days ago is what the dashboard compares today with.
    days_ago: tuple[int, ...]
    usual_opening_hour: int
    open_hours: int
    # How many tables are playing, and how many are rented, at the height of the day.
    in_play: int = 0
    rented: int = 0
    regulars: int = 0
    orders_a_day: int = 2
    weekday_target: int = 0
    preset: str | None = None
    # Relative weights of how a result is recorded: as scores, amounts, ranks or only the top.
    depths: dict[str, int] = field(default_factory=dict)
    stock: dict[str, int] = field(default_factory=dict)
    # For a preset that leaves the fee to the house.
    game_fee: int | None = None
    game_minutes: int | None = None
    # How many days ago its league met, and its tournament was held.
    league_days: tuple[int, ...] = ()
    tournament_day: int | None = None
    league_fee: int = 0

    def with_tables(self, tables: int) -> "Shop":
        """The same shop, as busy for its size. Rented tables come from those that are not playing."""

        def scaled(count: int, least: int = 1) -> int:
            return count and max(least, round(count * tables / self.tables))

        in_play = scaled(self.in_play)
        return replace(
            self,
            tables=tables,
            in_play=in_play,
            rented=min(scaled(self.rented), tables - in_play),
            regulars=scaled(self.regulars, least=12),
            orders_a_day=scaled(self.orders_a_day),
            weekday_target=1000 * scaled(self.weekday_target // 1000),
            stock={kind: scaled(count, least=count // 2) for kind, count in self.stock.items()},
        )

    def with_days(self, days: int) -> "Shop":
        return replace(self, days_ago=tuple(range(days, 0, -1)))

    def with_history(self, days: int) -> "Shop":
        """That many days, which always include the day a week ago."""
        return replace(self, days_ago=(max(days, 7), *range(days - 1, 0, -1)))


MAIN_SHOP = Shop(
    name="サンプル雀荘 A店",
    kind=HouseKind.FREE_PLAY,
    tables=USUAL_TABLES,
    days_ago=LAST_WEEK,
    usual_opening_hour=12,
    open_hours=12,
    in_play=4,
    rented=2,
    regulars=56,
    orders_a_day=8,
    weekday_target=90_000,
    preset="hanchan-three-rates",
    depths={"scores": 12, "top": 5, "amounts": 2, "ranks": 1},
    stock={"card": 1400, "basket": 60},
    league_days=(6, 3),
    tournament_day=2,
)
RENTAL_SHOP = Shop(
    name="サンプルセット店",
    kind=HouseKind.RENTAL,
    tables=6,
    days_ago=(7, 3, 2, 1),
    usual_opening_hour=12,
    open_hours=12,
    rented=5,
    weekday_target=48_000,
)
SALON = Shop(
    name="サンプル健康麻雀",
    kind=HouseKind.SALON,
    tables=6,
    days_ago=(7, 5, 2),
    usual_opening_hour=10,
    open_hours=6,
    in_play=5,
    regulars=26,
    game_minutes=60,
    league_days=(5, 2),
    league_fee=1500,
    weekday_target=25_000,
)
EAST_SHOP = Shop(
    name="サンプル雀荘 B店（東風）",
    kind=HouseKind.FREE_PLAY,
    tables=4,
    days_ago=(7,),
    usual_opening_hour=18,
    open_hours=5,
    in_play=2,
    regulars=14,
    weekday_target=15_000,
    preset="east-speed",
    depths={"scores": 4, "ranks": 1},
    game_fee=200,
)
THREE_PLAYER_SHOP = replace(
    EAST_SHOP,
    name="サンプル雀荘 C店（三人）",
    regulars=12,
    weekday_target=9000,
    preset="three-player-flowers",
    depths={"scores": 6, "top": 1},
    game_fee=None,
)


def sample_shops(days: int | None = None, tables: int = USUAL_TABLES) -> list[Shop]:
    """`days` and `tables` size the first house. The others are never larger than it."""
    main = MAIN_SHOP.with_tables(tables)
    main = main if days is None else main.with_days(days)
    return [
        main,
        *(
            replace(
                shop.with_tables(min(shop.tables, tables)),
                days_ago=tuple(ago for ago in shop.days_ago if days is None or ago <= days),
            )
            for shop in (RENTAL_SHOP, SALON, EAST_SHOP, THREE_PLAYER_SHOP)
        ),
    ]
