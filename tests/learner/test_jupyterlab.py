"""A learner's first minutes, in a real browser."""

import json
import os
import re
import shutil
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from lmbyhand.paths import shipped

pytestmark = pytest.mark.system
playwright = pytest.importorskip("playwright.sync_api")
playwright.expect.set_options(timeout=60_000)


@pytest.fixture(autouse=True)
def _own_jupyter_folders(tmp_path, monkeypatch):
    for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR"):
        monkeypatch.setenv(name, str(tmp_path / name))
    Path(os.environ["JUPYTER_CONFIG_DIR"]).mkdir()
    Path(os.environ["JUPYTER_CONFIG_DIR"], "jupyter_lab_config.py").write_text(
        "c.LabApp.expose_app_in_browser = True\nc.LabApp.news_url = None\n"
        "c.LabApp.check_for_updates_class = 'jupyterlab.NeverCheckForUpdate'\n"
    )


@contextmanager
def jupyterlab(*command):
    """Start a server with this command, and give a page on its front door."""
    server = subprocess.Popen([*command, "--no-browser", "--port", "0"])
    try:
        deadline = time.monotonic() + 90
        while not (found := list(Path(os.environ["JUPYTER_RUNTIME_DIR"]).glob("jpserver-*.html"))):
            assert server.poll() is None and time.monotonic() < deadline, "JupyterLab did not start"
            time.sleep(0.2)
        info = json.loads(next(found[0].parent.glob("jpserver-*.json")).read_text())
        with playwright.sync_playwright() as driver:
            browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": 1200, "height": 900})
            page.goto(f"{info['url']}?token={info['token']}")
            yield page
    finally:
        server.terminate()
        server.wait(60)


def notebook(page):
    """The one in front. Playwright counts those behind it as visible too."""
    return page.locator(".jp-NotebookPanel:not(.lm-mod-hidden):not([style*='content-visibility: hidden'])")


def run(page, cell_id, source=None):
    """Run a cell with Ctrl+Enter. An id that the notebook lacks adds a cell below the current one."""
    page.evaluate(
        """async ([id, source]) => {
            const panel = window.jupyterapp.shell.currentWidget, notebook = panel.content;
            await panel.sessionContext.ready;
            const index = notebook.widgets.findIndex(cell => cell.model.id === id);
            if (index < 0) await window.jupyterapp.commands.execute("notebook:insert-cell-below");
            else notebook.activeCellIndex = index;
            if (source !== null) notebook.activeCell.model.sharedModel.setSource(source);
            await notebook.scrollToItem(notebook.activeCellIndex, "center");
        }""",
        [cell_id, source],
    )
    cell = notebook(page).locator(".jp-Cell.jp-mod-active")
    cell.locator(".jp-InputPrompt").click()
    page.keyboard.press("Control+Enter")
    playwright.expect(cell.locator(".jp-InputPrompt")).to_contain_text(re.compile(r"\d"))
    return cell.locator(".jp-OutputArea")


def heading(page):
    return notebook(page).locator("h1").first


def test_wrong_answer_then_hint_then_right_answer_lights_the_board():
    expect = playwright.expect
    with jupyterlab("lmbyhand", "lab") as page:
        expect(heading(page)).to_contain_text("Start here")
        page.locator(".jp-DirListing-item", has_text="05_residuals").dblclick()
        expect(heading(page)).to_contain_text("Residuals and variance")
        expect(run(page, "setup")).to_contain_text("Residual standard error: 17.09")
        expect(run(page, "check_residual_variance")).to_contain_text("NameError")

        answer = "def residual_variance(e, k):\n    return np.sum(e**2) / {}"
        run(page, "residual_variance", answer.format("len(e)"))
        expect(run(page, "check_residual_variance")).to_contain_text("You divided by n")
        expect(run(page, "new", 'hint("residual_variance")')).to_contain_text("hint 1 of 2")
        expect(run(page, "show_your_sigma")).to_contain_text("waiting for residual_variance")
        sigma = run(page, "show_progress").locator("span", has_text="17.09")
        expect(sigma).to_have_css("font-weight", "400")

        run(page, "residual_variance", answer.format("(len(e) - k)"))
        expect(run(page, "check_residual_variance")).to_contain_text("residual_variance: correct")
        sigma = run(page, "show_progress").locator("span", has_text="17.09")
        expect(sigma).to_have_css("font-weight", "700")


def test_after_binders_build_step_jupyterlab_opens_on_chapter_00():
    shutil.copytree(shipped("notebooks"), "notebooks")
    subprocess.run([Path(__file__).parents[2] / "postBuild"], check=True)
    with jupyterlab("jupyter", "lab", "--allow-root") as page:
        playwright.expect(heading(page)).to_contain_text("Start here")
