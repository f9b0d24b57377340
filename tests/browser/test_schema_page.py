from playwright.sync_api import expect


def test_a_newcomer_logs_in_saves_and_reads_it_back(tower, new_device):
    page = new_device().new_page()
    page.goto(f"{tower.url}/schema")

    def opened(method, path):
        details = page.locator(f'details:has(form[data-method="{method}"][data-path="{path}"])')
        details.locator("summary").click()
        return details

    def send(details, said):
        details.get_by_role("button", name="Send").click()
        expect(details.locator("output")).to_contain_text(said)

    load = opened("get", "/api/save")
    send(load, "401")
    page.get_by_role("button", name="Log in as a new player").click()
    expect(page.locator("#player output")).to_contain_text('"epoch"')

    save = opened("post", "/api/save")
    body = save.locator("textarea")
    expect(body).not_to_be_empty()
    body.fill(body.input_value().replace('"data": {}', '"data": {"heroName": "<b>Ash</b>"}'))
    send(save, '"replayed":false')
    send(save, '"replayed":true')
    send(load, '"heroName":"<b>Ash</b>"')

    board = opened("get", "/api/boards/{name}")
    board.get_by_label("name").fill("no board")
    send(board, "no board")
    assert page.locator('form[data-path^="/api/ops/"]').count() == 0
