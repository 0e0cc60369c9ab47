from parlor.office.imports.command import ImportCommand
from tables.imports.models import Import


class Command(ImportCommand):
    help = "Import members and their opening balances. If a row is wrong, nothing is stored."
    kind = Import.Kind.MEMBERS
