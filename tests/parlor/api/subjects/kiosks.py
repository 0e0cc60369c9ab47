FOR_MANAGERS = {"add_kiosk", "revoke_kiosk"}


def prepare(at):
    at.kiosk = at.api.do("kiosks/", {"name": "入口"})["id"]


def requests(at):
    return {
        "list_kiosks": ("get", "kiosks/", None),
        "add_kiosk": ("post", "kiosks/", {"name": "待合"}),
        "revoke_kiosk": ("post", f"kiosks/{at.kiosk}/revoke/", {}),
    }
