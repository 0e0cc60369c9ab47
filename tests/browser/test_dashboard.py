from playwright.sync_api import expect

from tests.support.shop import PASSWORD
from tests.support.trading import Trader

DRAWN = "Chart.getChart(document.querySelector('canvas')).data.datasets[0].data[0]"
GAPS_IN_THE_BAR = """links => {
    const labels = links.map((link) => {
        const range = document.createRange();
        range.selectNodeContents(link);
        return range.getBoundingClientRect();
    });
    return labels.slice(1).map((label, at) => Math.abs(label.left - labels[at].right));
}"""


def test_a_manager_goes_from_the_dashboard_on_a_phone_down_to_one_entry(new_page, assert_accessible):
    shop = Trader()
    with shop.trading(0) as visits:
        shop.play(visits, 0, 19, 21)
    page = new_page(390, 844)
    page.goto("/office/")
    page.fill("[name=username]", "t-manager")
    page.fill("[name=password]", PASSWORD)
    page.press("[name=password]", "Enter")
    page.wait_for_url("**/office/")
    assert min(page.locator(".topbar nav a").evaluate_all(GAPS_IN_THE_BAR)) >= 6

    page.get_by_role("link", name="目標を設定").click()
    page.fill("#dialog [name=weekday]", "2000")
    page.click("#dialog footer button")
    expect(page.locator(".today-target")).to_contain_text("65%")
    for part in (".today-figure", ".today-target", ".bars", ".alerts li >> nth=0"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    assert_accessible(page)

    page.get_by_role("link", name="売上分析").click()
    page.wait_for_url("**/analysis/")
    assert page.evaluate(DRAWN) == 1300
    page.get_by_role("radio", name="来客数").check()
    assert page.evaluate(DRAWN) == 4
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert_accessible(page)

    page.locator(".table-day rect").click()
    expect(page.locator("#dialog")).to_contain_text("会員A")
    page.keyboard.press("Escape")

    page.locator(".tiles a").first.click()
    expect(page.locator("tr.total")).to_contain_text("1,300")
    assert_accessible(page)
    page.get_by_role("link", name="ゲーム結果").click()
    expect(page.locator("#dialog")).to_be_visible()
