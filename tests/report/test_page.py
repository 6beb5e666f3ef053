import re
from html import unescape
from pathlib import Path


def test_the_report_is_one_page_that_holds_the_result(toy_run):
    page = Path(toy_run["report"]).read_text(encoding="utf-8")
    addresses = re.findall(r'(?:src|href)="([^"]*)"', page)
    advice = toy_run["advice"]
    advised = len(advice["unlike_photos"]) + sum(len(row["photos"]) for row in advice["failing_classes"])
    assert len(addresses) == 3 * 4 + 1 + advised and all(address.startswith("data:image/") for address in addresses)
    assert "<script" not in page and "url(" not in page
    assert toy_run["verdict"] in unescape(page)
    for arm in ("prior", "learned", "real"):
        low, high = toy_run["scores"][arm]["interval"]
        assert f"{100 * toy_run['scores'][arm]['score']:.1f}" in page and f"{100 * low:.1f} to {100 * high:.1f}" in page
    changes = {row["name"]: row["change"] for row in toy_run["parameters"]}
    assert re.findall(r"<td><code>(.*?)</code>", page) == sorted(changes, key=changes.get, reverse=True)
