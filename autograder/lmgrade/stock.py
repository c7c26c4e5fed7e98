"""Make `nbgrader autograde` and Formgrader's Autograde button take the same steps as `lmgrade grade`."""

from pathlib import Path
from typing import Any

import nbformat
from jinja2 import pass_context
from nbconvert.exporters import NotebookExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode
from nbformat.v4 import new_notebook
from nbgrader.preprocessors import NbGraderPreprocessor
from traitlets import Unicode
from traitlets.config import Config

from lmbyhand.marking.reading import UnusableNotebook
from lmbyhand.release import CODE_STUB
from lmgrade.course import Course, db_url


def configure(c: Config, config_file: str) -> None:
    """Called from a course's nbgrader_config.py. Lines that follow it there can override any of this."""
    # Nothing here may fail: nbgrader would log it and go on, unconfined. So lmgrade.toml is read later.
    root = Path(config_file).resolve().parent
    c.CourseDirectory.root = c.Grade.root = c.CurrentMarks.root = str(root)
    c.CourseDirectory.db_url = db_url(root)
    c.ClearSolutions.code_stub = {"python": CODE_STUB}
    c.Autograde.exporter_class = Unread
    c.Autograde.sanitize_preprocessors = [Grade]
    c.Autograde.autograde_preprocessors = []
    c.ExportApp.plugin_class = "lmgrade.exporting.plugin.CurrentMarks"
    c.TemplateExporter.filters = {"markdown2html": markdown_as_text}


@pass_context
def markdown_as_text(context: Any, source: str) -> str:
    """nbconvert lets HTML in Markdown through, and in Formgrader a script would run as the instructor."""
    attachments = context.get("cell", {}).get("attachments", {})
    renderer = _Renderer(escape=True, allow_harmful_protocols=False, attachments=attachments)
    return MarkdownWithMath(renderer=renderer).render(source)


class _Renderer(IPythonRenderer):
    def image(self, text: str, url: str, title: str | None = None) -> str:
        # nbconvert gives up on the whole page for want of one attachment.
        missing = url.startswith("attachment:") and url.removeprefix("attachment:") not in self.attachments
        return "[missing picture]" if missing else super().image(text, url, title)


class Unread(NotebookExporter):
    """nbformat refuses files that we can mend, such as one with a byte-order mark, so Grade reads them."""

    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> Any:
        if Path(filename).parents[2].name != "submitted":
            return super().from_filename(filename, resources, **options)
        return self.from_notebook_node(new_notebook(), resources, **options)


class Grade(NbGraderPreprocessor):
    """Repair, execute, score and record a submission, and hand nbgrader the notebook that it asked for."""

    root = Unicode(help="The course's folder.").tag(config=True)

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        from lmgrade.grading import grade_assignment

        course, names = Course(Path(self.root)), resources["nbgrader"]
        assignment, student = names["assignment"], names["student"]
        summary = grade_assignment(course, assignment, [student])
        for warning in summary.warnings:
            self.log.warning(warning)
        if student in summary.unusable:
            raise UnusableNotebook(summary.unusable[student])
        path = course.autograded(assignment, student) / f"{names['notebook']}.ipynb"
        return nbformat.read(path, as_version=4), resources
